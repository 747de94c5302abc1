#include "rules/paths/spelling.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "messages/limits.hpp"
#include "messages/text.hpp"
#include "rules/paths/pattern.hpp"
#include "rules/sorted_set.hpp"

namespace dibs::rules {
namespace {

/// The positions of a group's `{`, its commas and its `}`.
using Group = std::vector<std::size_t>;

/// The leftmost balanced braces that hold a comma of their own; empty if there are none.
Group first_group(std::string_view path) {
  Group first;
  std::vector<Group> open;
  for (std::size_t i = path.find('{'); i < path.size(); ++i) {
    if (path[i] == '{') open.emplace_back();
    if (open.empty() || (path[i] != '{' && path[i] != ',' && path[i] != '}')) continue;
    open.back().push_back(i);
    if (path[i] != '}') continue;
    if (open.back().size() > 2 && (first.empty() || open.back()[0] < first[0])) first = open.back();
    open.pop_back();
  }
  return first;
}

/// Stops once there are more alternatives than the limit.
std::vector<std::string> expand_braces(std::string_view path) {
  std::vector<std::string> paths{std::string{path}};
  for (std::size_t next = 0; next < paths.size() && paths.size() <= limits::expansions;) {
    const Group group = first_group(paths[next]);
    if (group.empty()) {
      ++next;
      continue;
    }
    const std::string whole = paths[next];
    for (std::size_t i = 0; i + 1 < group.size(); ++i) {
      (i == 0 ? paths[next] : paths.emplace_back()) =
          whole.substr(0, group.front()) + whole.substr(group[i] + 1, group[i + 1] - group[i] - 1) +
          whole.substr(group.back() + 1);
    }
  }
  return paths;
}

/// Empty if the path climbs out of the root.
std::optional<std::string> join_segments(std::string_view path, bool follow_parents) {
  Segments kept;
  bool is_directory = false;
  for (const std::string_view segment : split_segments(path)) {
    const bool climbs = follow_parents && segment == "..";
    is_directory = climbs || segment.empty() || segment == ".";
    if (climbs && kept.empty()) return std::nullopt;
    if (climbs) kept.pop_back();
    if (!is_directory) kept.push_back(segment);
  }
  if (kept.empty()) return std::string{any_segments};
  std::string joined;
  joined.reserve(path.size() + 1);
  for (const std::string_view segment : kept) joined.append(segment).push_back('/');
  if (kept.back() == any_segments || !(is_directory || path.ends_with('/'))) joined.pop_back();
  return joined;
}

std::size_t count_wildcards(std::string_view path) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < path.size(); ++i) {
    if (path[i] == '?' || (path[i] == '*' && (i == 0 || path[i - 1] != '*'))) ++count;
  }
  return count;
}

/// True of most paths: no segment is empty or starts with a dot, and no character is special.
bool is_tidy_already(std::string_view path) {
  char previous = '/';
  for (const char c : path) {
    if (c == '\\' || c == '*' || c == '?' || c == '{') return false;
    if (previous == '/' && (c == '/' || c == '.')) return false;
    previous = c;
  }
  return !path.empty();
}

Refusal past_limit(std::size_t limit, std::string_view unit) {
  return {Code::limit, fmt::format("is past the limit of {} {}.", limit, unit)};
}

Refusal climbs_out() {
  return {Code::invalid_argument, "climbs out of the repository. Give a path from its root."};
}

std::string key_of(std::string_view tidy) {
  std::string key = fold(tidy);
  if (key.ends_with('/')) key += any_segments;
  return key;
}

}  // namespace

Result<std::string> tidy_path(std::string path) {
  if (is_tidy_already(path)) return path;
  std::ranges::replace(path, '\\', '/');
  if (count_wildcards(path) > limits::wildcards) return past_limit(limits::wildcards, "wildcards");

  // A `..` after a group undoes a different segment in each alternative.
  const bool has_groups = !first_group(path).empty();
  if (has_groups) {
    const auto alternatives = expand_braces(path);
    if (alternatives.size() > limits::expansions) {
      return past_limit(limits::expansions, "{a,b} expansions");
    }
    for (const std::string& alternative : alternatives) {
      if (!join_segments(alternative, true)) return climbs_out();
    }
  }
  auto tidy = join_segments(path, !has_groups);
  if (!tidy) return climbs_out();
  return std::move(*tidy);
}

bool is_plain(std::string_view path) {
  return !has_wildcard(path) && first_group(path).empty();
}

std::vector<std::string> alternatives_of(std::string_view tidy) {
  std::vector<std::string> paths = expand_braces(tidy);
  for (std::string& path : paths) path = join_segments(path, true).value_or(path);
  return paths;
}

std::vector<std::string> keys_of(std::string_view tidy) {
  std::vector<std::string> keys;
  if (first_group(tidy).empty()) {
    keys.push_back(key_of(tidy));
    return keys;
  }
  for (const std::string& alternative : alternatives_of(tidy)) keys.push_back(key_of(alternative));
  make_set(keys);
  return keys;
}

}  // namespace dibs::rules
