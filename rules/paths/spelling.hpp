#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "messages/refusal.hpp"

/// From a path as callers spell it to the form that replies show, and to the keys that are
/// compared.
namespace dibs::rules {

/// The path from the repository's root, with single slashes and no `.` or `..`. A directory keeps
/// its trailing slash, and the root is `**`. The refusal's message goes on from the field's name.
Result<std::string> tidy_path(std::string path);

/// Whether the path names one file or directory, with no wildcard and no `{a,b}`.
bool is_plain(std::string_view path);

inline bool is_one_file(std::string_view tidy) {
  return is_plain(tidy) && !tidy.ends_with('/');
}

/// The tidy paths that the `{a,b}` groups of a tidy path stand for.
std::vector<std::string> alternatives_of(std::string_view tidy);

/// One folded key for each `{a,b}` alternative of a tidy path. A directory's key ends in `/**`.
std::vector<std::string> keys_of(std::string_view tidy);

}  // namespace dibs::rules
