#pragma once

#include <fmt/format.h>
#include <cmath>

#include "messages/ids.hpp"
#include "messages/json.hpp"
#include "messages/refusal.hpp"
#include "messages/time.hpp"
#include "messages/tools/check.hpp"
#include "messages/tools/declaration.hpp"
#include "messages/tools/place.hpp"

namespace dibs::tools {

/// Turns arguments, as clients really send them, into typed values. check.hpp judges their range.
class Decoder {
 public:
  /// Names of arguments that were ignored.
  std::vector<std::string> warnings;

  template <class T>
  Problem read(const json::value& in, T& out, const Place& place,
               std::size_t most_items = limits::entries) {
    if constexpr (is_a<T, std::optional>) {
      return read(in, out.emplace(), place, most_items);
    } else if constexpr (is_id<T>) {
      std::string text;
      if (auto problem = read_id(in, text, place)) return problem;
      out = T::parse(trim(text));
      return {};
    } else if constexpr (NamedEnum<T>) {
      return read_enum(in, out, place);
    } else if constexpr (List<T>) {
      return read_list(in, out, place, most_items);
    } else if constexpr (Declared<T>) {
      return read_object(in, out, place);
    } else {
      return read_scalar(in, out, place);
    }
  }

 private:
  static Problem read_scalar(const json::value& in, bool& out, const Place& place);
  static Problem read_scalar(const json::value& in, int& out, const Place& place);
  static Problem read_scalar(const json::value& in, double& out, const Place& place);
  static Problem read_scalar(const json::value& in, std::string& out, const Place& place);
  static Problem read_scalar(const json::value& in, Instant& out, const Place& place);
  static Problem read_id(const json::value& in, std::string& out, const Place& place);

  /// The JSON that `in` holds, if it is a string that starts with one of `openers` and parses.
  static std::optional<json::value> held_json(const json::value& in, std::string_view openers);

  /// Whether `in` is a string that was meant as a JSON list or object, and is not one.
  static bool is_broken_json(const json::value& in);

  /// The number that text such as `"1h 30m"` or `"15 minutes"` stands for.
  static std::optional<json::value> minutes_in(const json::value& in);

  void ignore(std::string_view key, std::string_view harmless, const Place& place);

  template <class E>
  static Problem read_enum(const json::value& in, E& out, const Place& place) {
    const auto names = names_of(out);
    for (std::size_t i = 0; in.is_string() && i < names.size(); ++i) {
      if (!same_spelling(trim(in.get_string()), names[i])) continue;
      out = static_cast<E>(i);
      return {};
    }
    if constexpr (requires { other_spellings_of(out); }) {
      for (const auto& [spelling, value] : other_spellings_of(out)) {
        if (!in.is_string() || !same_spelling(trim(in.get_string()), spelling)) continue;
        out = value;
        return {};
      }
    }
    return bad_argument(place.text(), fmt::format("must be one of: {}.", fmt::join(names, ", ")));
  }

  template <class T>
  Problem read_list(const json::value& in, T& out, const Place& place, std::size_t most_items) {
    if (const auto held = held_json(in, "["); held && held->is_array()) {
      return read_list(*held, out, place, most_items);
    }
    out.clear();
    if (!in.is_array()) return read(in, out.emplace_back(), place.item(0));
    // Decoded, a list takes many times the memory of its text.
    if (in.get_array().size() > most_items) return past_limit(place, most_items, "items");
    for (const json::value& item : in.get_array()) {
      const Place item_place = place.item(out.size());
      if (auto problem = read(item, out.emplace_back(), item_place)) return problem;
    }
    return {};
  }

  template <class T>
  Problem read_object(const json::value& in, T& out, const Place& place) {
    if (const auto held = held_json(in, "{")) return read_object(*held, out, place);
    if constexpr (declaration<T>.may_be_just_its_first) {
      auto& first = out.*std::get<0>(declaration<T>.fields).member;
      const bool is_list =
          List<std::decay_t<decltype(first)>> && (in.is_array() || held_json(in, "["));
      if (is_list || (in.is_string() && !is_broken_json(in))) return read(in, first, place);
    }
    if (is_broken_json(in)) return bad_argument(place.text(), "holds JSON that does not parse.");
    if (!in.is_object()) return bad_argument(place.text(), "must be an object.");

    Problem problem;
    std::uint64_t given = 0;
    for (const auto& member : in.get_object()) {
      bool is_known = false;
      std::uint64_t bit = 1;
      for_each_field<T>([&](const auto& field) {
        const std::uint64_t own_bit = std::exchange(bit, bit << 1);
        if (is_known || !is_named(field, member.key())) return;
        is_known = true;
        if (member.value().is_null()) return;
        given |= own_bit;
        const auto minutes = field.bounds.is_minutes ? minutes_in(member.value()) : std::nullopt;
        problem = read(minutes ? *minutes : member.value(), out.*field.member,
                       place.field(field.name), field.bounds.items);
      });
      if (problem) return problem;
      if (!is_known && !member.value().is_null())
        ignore(member.key(), declaration<T>.ignored, place);
    }
    for_each_field<T>([&](const auto& field) {
      if (!problem && field.is_required && (given & 1) == 0) {
        problem = bad_argument(place.field(field.name).text(), "is required.");
      }
      given >>= 1;
    });
    return problem;
  }

  template <class F>
  static bool is_named(const F& field, std::string_view key) {
    return key == field.name || same_spelling(key, field.name) ||
           (!field.alias.empty() && same_spelling(key, field.alias));
  }
};

}  // namespace dibs::tools
