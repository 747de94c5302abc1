#pragma once

#include <boost/container/small_vector.hpp>

#include <string_view>

/// Overlap of path keys: tidy, case-folded paths whose braces are expanded (see spelling.hpp).
namespace dibs::rules {

using Segments = boost::container::small_vector<std::string_view, 12>;

inline constexpr std::string_view any_segments = "**";

Segments split_segments(std::string_view key);

inline bool has_wildcard(std::string_view text) {
  return text.find('*') != std::string_view::npos || text.find('?') != std::string_view::npos;
}

/// Whether some name matches both segments.
bool segments_meet(std::string_view left, std::string_view right);

/// Whether some path matches both keys, or one is plain and the other spells it out and goes on.
bool keys_overlap(std::string_view left, std::string_view right);

}  // namespace dibs::rules
