#pragma once

#include <boost/json.hpp>

#include <cmath>
#include <memory>

#include "messages/described.hpp"
#include "messages/ids.hpp"
#include "messages/limits.hpp"
#include "messages/text.hpp"
#include "messages/time.hpp"
#include "messages/vocabulary.hpp"

/// The JSON form of every described value.
namespace dibs {

namespace json = boost::json;

struct JsonStyle {
  /// Long lists and texts are cut.
  bool is_reply = false;
  bool camel_case = false;
  bool inside_list = false;

  static constexpr JsonStyle whole() { return {}; }
  static constexpr JsonStyle uncut_reply() { return {.camel_case = true}; }
  static constexpr JsonStyle reply() { return {.is_reply = true, .camel_case = true}; }
};

/// Memory for one short-lived JSON value, on the stack while it is small.
class JsonArena {
 public:
  json::storage_ptr storage() { return &resource_; }

 private:
  std::array<unsigned char, 8 * limits::kibibyte> buffer_;
  json::monotonic_resource resource_{buffer_.data(), buffer_.size()};
};

/// Appends `value` to `text`, compact.
void append_serialized(std::string& text, const json::value& value);

/// Appends `content` to `text` as a JSON string.
void append_quoted(std::string& text, std::string_view content);

/// Parses a caller's JSON, with or without a byte order mark, up to the stated depth.
json::value parse_json(std::string_view text, json::error_code& error, json::storage_ptr storage);

template <class T>
void write_json(json::value& out, const T& value, JsonStyle style);

namespace detail {

std::string camel_case(std::string_view snake_case);

template <class Member>
std::string_view key_of(JsonStyle style) {
  static const std::string camel = camel_case(Member::name);
  return style.camel_case ? std::string_view{camel} : Member::name;
}

/// How much of a field's text a list's item shows. Names and paths are never cut.
constexpr std::size_t bytes_shown_in_lists(std::string_view field) {
  if (field == "result" || field == "statement") return 2000;
  return field == "description" ? 300 : std::string_view::npos;
}

/// How many items of a list a reply shows. A list's item shows fewer of its files if they are long.
template <class T>
std::size_t items_shown(const T& list, std::string_view field, JsonStyle style) {
  if (!style.is_reply || is_a<T, PageItems>) return list.size();
  const std::size_t most = std::min(list.size(), limits::inner_list_items);
  const std::size_t most_bytes = field == "files" ? 600 : limits::page_bytes / 2;
  std::size_t bytes = 0;
  for (std::size_t i = 0;
       ((style.inside_list && field == "files") || field == "dependency_results") && i < most;
       ++i) {
    if (bytes > most_bytes) return i;
    if constexpr (requires { list[i].file_path; }) bytes += list[i].file_path.size();
    if constexpr (requires { list[i].result; })
      bytes +=
          list[i].result ? std::min(list[i].result->size(), bytes_shown_in_lists("result")) : 0;
    if constexpr (requires { list[i].size(); }) bytes += list[i].size();
  }
  return most;
}

template <class T>
void write_list(json::array& out, const T& list, std::size_t count, JsonStyle style) {
  out.resize(count);
  style.inside_list = true;
  for (std::size_t i = 0; i < count; ++i) write_json(out[i], list[i], style);
}

template <class T>
void write_members(json::object& out, const T& value, JsonStyle style);

template <class Member, class T>
void write_member(json::object& out, const T& value, JsonStyle style, json::array& shortened) {
  if constexpr (is_a<T, std::optional>) {
    if (value) write_member<Member>(out, *value, style, shortened);
  } else if constexpr (is_a<T, std::shared_ptr>) {
    if (value) write_json(out[key_of<Member>(style)], *value, style);
  } else if constexpr (requires { T::merges_into_parent; }) {
    write_members(out, value, style);
  } else {
    const std::string_view key = key_of<Member>(style);
    if constexpr (is_a<T, OptionalList>) {
      if (value.empty()) return;
    }
    if constexpr (List<T>) {
      const std::size_t count = items_shown(value, Member::name, style);
      if (count < value.size()) shortened.emplace_back(key);
      return write_list(out[key].emplace_array(), value, count, style);
    }
    if constexpr (std::is_same_v<T, std::string>) {
      constexpr std::size_t shown = bytes_shown_in_lists(Member::name);
      if (style.is_reply && style.inside_list && value.size() > shown) {
        out[key] = shorten(value, shown);
        shortened.emplace_back(key);
        return;
      }
    }
    write_json(out[key], value, style);
  }
}

template <class T>
void write_members(json::object& out, const T& value, JsonStyle style) {
  if constexpr (requires { T::is_snake_case; }) style.camel_case = false;
  if constexpr (requires { T::is_camel_case; }) style.camel_case = true;
  json::array shortened(out.storage());
  out.reserve(out.size() + boost::mp11::mp_size<AllMembersOf<T>>::value);
  boost::mp11::mp_for_each<AllMembersOf<T>>([&]<class Member>(Member) {
    write_member<Member>(out, value.*Member::pointer, style, shortened);
  });
  if (shortened.empty()) return;
  json::value& named = out["shortened"];
  json::array& all = named.is_array() ? named.get_array() : named.emplace_array();
  all.insert(all.end(), shortened.begin(), shortened.end());
}

}  // namespace detail

template <class T>
void write_json(json::value& out, const T& value, JsonStyle style) {
  if constexpr (std::is_same_v<T, double>) {
    // The library would print 60.0 as 6E1.
    const bool is_whole = std::abs(value) < 1e15 && value == std::trunc(value);
    is_whole ? out = static_cast<std::int64_t>(value) : out = value;
  } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
    out = value;
  } else if constexpr (std::is_same_v<T, Instant>) {
    out = format_time(value);
  } else if constexpr (is_id<T>) {
    out = value.text();
  } else if constexpr (NamedEnum<T>) {
    out = name_of(value);
  } else if constexpr (is_a<T, std::shared_ptr>) {
    write_json(out, *value, style);
  } else if constexpr (is_a<T, std::variant>) {
    std::visit([&](const auto& alternative) { write_json(out, alternative, style); }, value);
  } else if constexpr (List<T>) {
    detail::write_list(out.emplace_array(), value, detail::items_shown(value, "", style), style);
  } else if constexpr (is_a<T, Tally>) {
    json::object& object = out.emplace_object();
    for (std::size_t i = 0; const std::string_view name : names_of(typename T::Key{})) {
      object[name] = value[static_cast<typename T::Key>(i++)];
    }
  } else {
    json::object& object = out.emplace_object();
    if constexpr (requires { T::event_type; }) {
      object["type"] = T::event_type;
    }
    detail::write_members(object, value, style);
  }
}

template <class T>
void append_json(std::string& text, const T& value, JsonStyle style) {
  JsonArena arena;
  json::value tree(arena.storage());
  write_json(tree, value, style);
  append_serialized(text, tree);
}

template <class T>
std::string to_json(const T& value, JsonStyle style) {
  std::string text;
  append_json(text, value, style);
  return text;
}

}  // namespace dibs
