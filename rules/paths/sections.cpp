#include "rules/paths/sections.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include "messages/text.hpp"
#include "rules/sorted_set.hpp"

namespace dibs::rules {
namespace {

constexpr std::uint64_t last_line = UINT64_MAX;

/// The lines that folded text spans, unless it is a name. Whatever is written with line numbers
/// alone
/// (`l10-40`, `lines 10:40`, `10-`, `3, 7`) spans them all, so that no spelling lets two edits
/// meet.
std::optional<std::pair<std::uint64_t, std::uint64_t>> lines_in(std::string_view text) {
  if (text.find('*') != std::string_view::npos && text.find("operator") == std::string_view::npos) {
    return std::pair{0, last_line};
  }
  std::optional<std::pair<std::uint64_t, std::uint64_t>> span;
  bool is_open_ended = false;
  while (!text.empty()) {
    std::uint64_t line = last_line;
    const char* end = std::from_chars(text.begin(), text.end(), line).ptr;
    if (end != text.begin()) {
      span = span ? std::pair{std::min(span->first, line), std::max(span->second, line)}
                  : std::pair{line, line};
      text = {end, text.end()};
      is_open_ended = false;
      continue;
    }
    static constexpr std::array<std::string_view, 15> fillers{
        "lines", "line", "l", "to", "end", "-", "\u2013", "\u2014",
        ":",     ".",    ",", " ",  "#",   "+", "~"};
    const auto* filler = std::ranges::find_if(
        fillers, [&](std::string_view word) { return text.starts_with(word); });
    if (filler == fillers.end()) return std::nullopt;
    text.remove_prefix(filler->size());
    is_open_ended = true;
  }
  if (span && is_open_ended) span->second = last_line;
  return span;
}

template <class T, class Meet>
bool any_pair(const std::vector<T>& left, const std::vector<T>& right, Meet meet) {
  return std::ranges::any_of(left, [&](const T& a) {
    return std::ranges::any_of(right, [&](const T& b) { return meet(a, b); });
  });
}

}  // namespace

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

Sections::Sections(std::span<const std::string> spelled) {
  for (const std::string& section : spelled) {
    const std::string folded = fold(trim(section));
    if (const auto lines = lines_in(folded)) {
      ranges_.push_back({lines->first, lines->second});
    } else {
      names_.push_back(dotted_name(folded));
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
