#pragma once

#include <string>

namespace dibs::cli {

/// Every tool and its arguments, as Markdown. docs/tools.md is this text.
std::string tool_reference();

}  // namespace dibs::cli
