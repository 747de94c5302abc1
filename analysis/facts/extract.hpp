#pragma once

#include "analysis/facts/language.hpp"

namespace dibs::analysis {

/// Never fails: what cannot be parsed comes back as skipped. Line ends and a BOM change nothing.
/// Safe on any thread.
Facts extract_facts(const Language& language, std::string text);

}  // namespace dibs::analysis
