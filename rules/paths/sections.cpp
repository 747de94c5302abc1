#include "rules/paths/sections.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include "messages/text.hpp"
#include "rules/sorted_set.hpp"

namespace dibs::rules {
namespace {

/// `7` or `l7`.
std::optional<std::uint64_t> read_line_number(std::string_view text) {
  text = trim(text);
  if (text.starts_with('l')) text.remove_prefix(1);
  std::uint64_t line = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), line);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return line;
}

std::string dotted_name(std::string_view name) {
  if (name.ends_with("()")) name.remove_suffix(2);
  std::string dotted = ".";
  for (std::size_t i = 0; i < name.size(); ++i) {
    const bool is_scope = name.substr(i).starts_with("::");
    if (is_scope) ++i;
    const char c = is_scope || name[i] == '#' ? '.' : name[i];
    if (c != '.' || dotted.back() != '.') dotted += c;
  }
  if (dotted.back() != '.') dotted += '.';
  return dotted;
}

template <class T, class Meet>
bool any_pair(const std::vector<T>& left, const std::vector<T>& right, Meet meet) {
  return std::ranges::any_of(left, [&](const T& a) {
    return std::ranges::any_of(right, [&](const T& b) { return meet(a, b); });
  });
}

}  // namespace

Sections::Sections(std::span<const std::string> spelled) {
  for (const std::string& section : spelled) {
    const std::string folded = fold(trim(section));
    const std::string_view text = folded;
    const auto dash = text.find('-');
    const auto from = read_line_number(text.substr(0, dash));
    const auto to = dash == std::string_view::npos ? from : read_line_number(text.substr(dash + 1));
    if (from && to) {
      ranges_.push_back({std::min(*from, *to), std::max(*from, *to)});
    } else {
      names_.push_back(dotted_name(text));
    }
  }
  make_set(ranges_);
  make_set(names_);
}

bool Sections::meets(const Sections& other) const {
  // Nothing says which lines a name covers.
  if (!names_.empty() && !other.ranges_.empty()) return true;
  if (!ranges_.empty() && !other.names_.empty()) return true;
  return any_pair(ranges_, other.ranges_,
                  [](Range a, Range b) { return a.first <= b.last && b.first <= a.last; }) ||
         any_pair(names_, other.names_, [](const std::string& a, const std::string& b) {
           return a.find(b) != std::string::npos || b.find(a) != std::string::npos;
         });
}

std::string Sections::identity() const {
  std::string text;
  for (const Range& range : ranges_) {
    text += std::to_string(range.first) + '-' + std::to_string(range.last) + '#';
  }
  for (const std::string& name : names_) text += name + '#';
  return text;
}

}  // namespace dibs::rules
