#pragma once

#include <boost/json/serializer.hpp>

#include <memory>

#include "messages/described.hpp"
#include "messages/ids.hpp"
#include "messages/limits.hpp"
#include "messages/text.hpp"
#include "messages/time.hpp"
#include "messages/vocabulary.hpp"

/// The JSON form of every described value.
namespace dibs {

struct JsonStyle {
  /// Long lists and texts are cut.
  bool is_reply = false;
  bool camel_case = false;
  bool inside_list = false;

  static constexpr JsonStyle whole() { return {}; }
  static constexpr JsonStyle uncut_reply() { return {.camel_case = true}; }
  static constexpr JsonStyle reply() { return {.is_reply = true, .camel_case = true}; }
};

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

/// An overlap brings the message of the refusal that holds it.
template <class T>
bool has_overlap(const T& value) {
  if constexpr (requires { value.overlap->message; }) return value.overlap.has_value();
  return false;
}

}  // namespace detail

/// Appends compact JSON to a text. It builds no tree, which would cost more than most calls do.
class JsonWriter {
 public:
  /// Members that the parts of an object all add to, and that so come at its end.
  struct Remarks {
    std::vector<std::string_view> shortened;
    std::vector<std::string_view> warnings;
  };

  explicit JsonWriter(std::string& text) : text_(text) {}

  template <class T>
  void write(const T& value, JsonStyle style);
  void write_string(std::string_view value);

  /// For an object that no one value describes. A key needs no escapes.
  void open_object() { text_ += '{'; }
  void write_key(std::string_view key);
  template <class T>
  void write_members(const T& value, JsonStyle style, Remarks& remarks);
  void close_object(const Remarks& remarks);

 private:
  void separate();
  void write_number(double value);
  void write_number(std::int64_t value);
  void write_number(std::uint64_t value);

  template <class T>
  void write_list(const T& list, std::size_t count, JsonStyle style);
  template <class Member, class T>
  void write_member(const T& value, JsonStyle style, Remarks& remarks);

  std::string& text_;
  boost::json::serializer serializer_;
};

template <class T>
void JsonWriter::write(const T& value, JsonStyle style) {
  if constexpr (std::is_same_v<T, bool>) {
    text_ += value ? "true" : "false";
  } else if constexpr (std::is_same_v<T, int>) {
    write_number(std::int64_t{value});
  } else if constexpr (std::is_unsigned_v<T>) {
    write_number(std::uint64_t{value});
  } else if constexpr (std::is_arithmetic_v<T>) {
    write_number(value);
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    write_string(value);
  } else if constexpr (std::is_same_v<T, Instant>) {
    write_string(format_time(value));
  } else if constexpr (is_id<T>) {
    write_string(value.text());
  } else if constexpr (NamedEnum<T>) {
    write_string(name_of(value));
  } else if constexpr (is_a<T, std::shared_ptr>) {
    write(*value, style);
  } else if constexpr (is_a<T, std::variant>) {
    std::visit([&](const auto& alternative) { write(alternative, style); }, value);
  } else if constexpr (List<T>) {
    write_list(value, detail::items_shown(value, "", style), style);
  } else if constexpr (is_a<T, Tally>) {
    open_object();
    for (std::size_t i = 0; const std::string_view name : names_of(typename T::Key{})) {
      write_key(name);
      write_number(value[static_cast<typename T::Key>(i++)]);
    }
    close_object({});
  } else {
    Remarks remarks;
    open_object();
    write_members(value, style, remarks);
    close_object(remarks);
  }
}

template <class T>
void JsonWriter::write_members(const T& value, JsonStyle style, Remarks& remarks) {
  if constexpr (requires { T::is_snake_case; }) style.camel_case = false;
  if constexpr (requires { T::is_camel_case; }) style.camel_case = true;
  boost::mp11::mp_for_each<AllMembersOf<T>>([&]<class Member>(Member) {
    constexpr bool is_message = std::string_view{Member::name} == "message";
    if (is_message && detail::has_overlap(value)) return;
    write_member<Member>(value.*Member::pointer, style, remarks);
  });
}

template <class T>
void JsonWriter::write_list(const T& list, std::size_t count, JsonStyle style) {
  style.inside_list = true;
  text_ += '[';
  for (std::size_t i = 0; i < count; ++i) {
    separate();
    write(list[i], style);
  }
  text_ += ']';
}

template <class Member, class T>
void JsonWriter::write_member(const T& value, JsonStyle style, Remarks& remarks) {
  constexpr std::string_view name = Member::name;
  if constexpr (is_a<T, std::optional>) {
    if (value) write_member<Member>(*value, style, remarks);
  } else if constexpr (requires { T::merges_into_parent; }) {
    write_members(value, style, remarks);
  } else if constexpr (name == "shortened" || name == "warnings") {
    auto& all = name == "warnings" ? remarks.warnings : remarks.shortened;
    all.insert(all.end(), value.begin(), value.end());
  } else {
    if constexpr (is_a<T, OptionalList>) {
      if (value.empty()) return;
    } else if constexpr (is_a<T, std::shared_ptr>) {
      if (!value) return;
    }
    const std::string_view key = detail::key_of<Member>(style);
    write_key(key);
    if constexpr (List<T>) {
      const std::size_t count = detail::items_shown(value, name, style);
      if (count < value.size()) remarks.shortened.push_back(key);
      write_list(value, count, style);
    } else if constexpr (std::is_same_v<T, std::string>) {
      constexpr std::size_t shown = detail::bytes_shown_in_lists(name);
      const bool is_cut = style.is_reply && style.inside_list && value.size() > shown;
      if (is_cut) remarks.shortened.push_back(key);
      write_string(is_cut ? shorten(value, shown) : value);
    } else {
      write(value, style);
    }
  }
}

template <class T>
std::string to_json(const T& value, JsonStyle style) {
  std::string text;
  JsonWriter{text}.write(value, style);
  return text;
}

}  // namespace dibs
