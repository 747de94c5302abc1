#pragma once

#include <fmt/format.h>

#include "messages/refusal.hpp"
#include "messages/text.hpp"
#include "messages/tools/declaration.hpp"
#include "messages/tools/place.hpp"

/// Holds typed values to their declared bounds, whether they were decoded or came from a program.
namespace dibs::tools {

inline Refusal past_limit(const Place& place, std::size_t limit, std::string_view unit) {
  return bad_argument(place.text(), fmt::format("is past the limit of {} {}.", limit, unit),
                      Code::limit);
}

inline Problem check_number(double value, const Bounds& bounds, const Place& place) {
  const bool is_high_enough = bounds.above_least ? value > bounds.least : value >= bounds.least;
  if (is_high_enough && value <= bounds.most) return {};
  if (is_high_enough && bounds.most_is_limit) {
    return bad_argument(place.text(), fmt::format("is past the limit of {}.", bounds.most),
                        Code::limit);
  }
  return bad_argument(place.text(), fmt::format("must be {} {} and at most {}.",
                                                bounds.above_least ? "above" : "at least",
                                                bounds.least, bounds.most));
}

inline Problem check_text(std::string_view text, const Bounds& bounds, const Place& place) {
  if (text.size() > bounds.bytes) return past_limit(place, bounds.bytes, "bytes");
  if (!bounds.may_be_empty && trim(text).empty()) {
    return bad_argument(place.text(), "must not be empty.");
  }
  return is_utf8(text) ? Problem{} : bad_argument(place.text(), "must be UTF-8.");
}

template <class T>
Problem check(const T& value, const Bounds& bounds, const Place& place) {
  if constexpr (is_a<T, std::optional>) {
    return value ? check(*value, bounds, place) : Problem{};
  } else if constexpr (std::is_same_v<T, int> || std::is_same_v<T, double>) {
    return check_number(value, bounds, place);
  } else if constexpr (std::is_same_v<T, std::string>) {
    return check_text(value, bounds, place);
  } else if constexpr (List<T>) {
    if (value.size() > bounds.items) return past_limit(place, bounds.items, "items");
    if (value.empty() && !bounds.may_be_empty) {
      return bad_argument(place.text(), "must not be empty.");
    }
    Bounds item_bounds = bounds;
    item_bounds.may_be_empty = false;
    for (std::size_t i = 0; i < value.size(); ++i) {
      if (auto problem = check(value[i], item_bounds, place.item(i))) return problem;
    }
    return {};
  } else if constexpr (Declared<T>) {
    Problem problem;
    for_each_field<T>([&](const auto& field) {
      if (problem) return;
      if (auto found = check(value.*field.member, field.bounds, place.field(field.name))) {
        problem = std::move(found);
      }
    });
    return problem;
  } else {
    return {};
  }
}

/// Calls `visit(files, place)` on each list of file entries in `value`, until one has a problem.
template <class T, class Visit>
Problem for_each_file_list(T& value, const Place& place, const Visit& visit) {
  Problem problem;
  if constexpr (std::is_base_of_v<Files, T>) {
    problem = visit(value, place);
  } else if constexpr (is_a<T, std::optional>) {
    if (value) problem = for_each_file_list(*value, place, visit);
  } else if constexpr (List<T>) {
    for (std::size_t i = 0; i < value.size() && !problem; ++i) {
      problem = for_each_file_list(value[i], place.item(i), visit);
    }
  } else if constexpr (Declared<T>) {
    for_each_field<T>([&](const auto& field) {
      if (problem) return;
      if (auto found = for_each_file_list(value.*field.member, place.field(field.name), visit)) {
        problem = std::move(found);
      }
    });
  }
  return problem;
}

}  // namespace dibs::tools
