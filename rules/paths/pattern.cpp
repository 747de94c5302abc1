#include "rules/paths/pattern.hpp"

#include <algorithm>

#include <cstring>
#include "messages/text.hpp"

namespace dibs::rules {
namespace {

/// Whether `pattern`, whose stars stand for any run of elements, can produce `fixed`.
template <class Sequence, class IsStar, class Meet>
bool matches(const Sequence& pattern, const Sequence& fixed, IsStar is_star, Meet meet) {
  std::size_t p = 0;
  std::size_t after_star = 0;
  std::size_t resume_at = 0;
  for (std::size_t f = 0; f < fixed.size();) {
    if (p < pattern.size() && is_star(pattern[p])) {
      after_star = ++p;
      resume_at = f;
    } else if (p < pattern.size() && meet(pattern[p], fixed[f])) {
      ++p;
      ++f;
    } else if (after_star == 0) {
      return false;
    } else {
      p = after_star;
      f = ++resume_at;
    }
  }
  return std::all_of(pattern.begin() + p, pattern.end(), is_star);
}

/// Whether two sequences agree until either reaches a star. Both must have one.
template <class Iterator, class IsStar, class Meet>
bool ends_agree(Iterator left, Iterator right, IsStar is_star, Meet meet) {
  for (; !is_star(*left) && !is_star(*right); ++left, ++right) {
    if (!meet(*left, *right)) return false;
  }
  return true;
}

/// Serves characters within a segment and segments within a path alike. When both sides have a
/// star, each star can swallow the other side's middle, so only the two ends matter.
template <class Sequence, class IsStar, class Meet>
bool sequences_meet(const Sequence& left, const Sequence& right, IsStar is_star, Meet meet) {
  if (std::none_of(right.begin(), right.end(), is_star)) return matches(left, right, is_star, meet);
  if (std::none_of(left.begin(), left.end(), is_star)) return matches(right, left, is_star, meet);
  return ends_agree(left.begin(), right.begin(), is_star, meet) &&
         ends_agree(left.rbegin(), right.rbegin(), is_star, meet);
}

template <class Text>
bool characters_meet(const Text& left, const Text& right) {
  return sequences_meet(
      left, right, [](auto c) { return c == '*'; },
      [](auto a, auto b) { return a == b || a == '?' || b == '?'; });
}

/// The same for a pattern without `?` and a plain name, in time that only adds their lengths.
bool stars_match(std::string_view pattern, std::string_view name) {
  const std::size_t first = pattern.find('*');
  const std::size_t last = pattern.rfind('*');
  const std::string_view tail = pattern.substr(last + 1);
  if (name.size() < first + tail.size() || !name.starts_with(pattern.substr(0, first)) ||
      !name.ends_with(tail))
    return false;
  name = name.substr(first, name.size() - first - tail.size());
  for (std::size_t star = first, next = 0; star < last; star = next) {
    next = pattern.find('*', star + 1);
    const std::size_t length = next - star - 1;
    const auto* found =
        static_cast<const char*>(::memmem(name.data(), name.size(), &pattern[star + 1], length));
    if (found == nullptr) return false;
    name.remove_prefix(found - name.data() + length);
  }
  return true;
}

bool goes_on_from(std::string_view key, std::string_view plain) {
  return key.size() > plain.size() && key[plain.size()] == '/' && key.starts_with(plain) &&
         !has_wildcard(plain);
}

/// True of most pairs of keys, and far quicker to tell than whether they meet.
bool endings_differ(std::string_view left, std::string_view right) {
  for (auto l = left.rbegin(), r = right.rbegin(); l != left.rend() && r != right.rend();
       ++l, ++r) {
    if (*l == '*' || *l == '?' || *r == '*' || *r == '?') return false;
    if (*l != *r) return true;
  }
  return false;
}

}  // namespace

Segments split_segments(std::string_view key) {
  Segments segments;
  for (std::size_t start = 0, end = 0; start < key.size(); start = end + 1) {
    end = std::min(key.find('/', start), key.size());
    segments.emplace_back(key.data() + start, end - start);
  }
  return segments;
}

bool segments_meet(std::string_view left, std::string_view right) {
  // Only `?` needs to know where one character ends.
  const bool counts_characters =
      left.find('?') != std::string_view::npos || right.find('?') != std::string_view::npos;
  const bool left_has_star = left.find('*') != std::string_view::npos;
  const bool right_has_star = right.find('*') != std::string_view::npos;
  if (!counts_characters && !(left_has_star && right_has_star))
    return left_has_star    ? stars_match(left, right)
           : right_has_star ? stars_match(right, left)
                            : left == right;
  return counts_characters ? characters_meet(code_points(left), code_points(right))
                           : characters_meet(left, right);
}

bool keys_overlap(std::string_view left, std::string_view right) {
  if (left == right || goes_on_from(left, right) || goes_on_from(right, left)) return true;
  return !endings_differ(left, right) &&
         sequences_meet(
             split_segments(left), split_segments(right),
             [](std::string_view segment) { return segment == any_segments; }, segments_meet);
}

}  // namespace dibs::rules
