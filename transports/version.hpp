#pragma once

#include <string_view>

namespace dibs {

inline constexpr std::string_view version = DIBS_VERSION;

}  // namespace dibs
