#pragma once

#include <limits>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "messages/limits.hpp"

/// The words in which a tool is declared. Its schema, decoding, checks and reference page all walk
/// that one declaration.
namespace dibs::tools {

/// What a field may hold. Text bounds apply to each item of a list too.
struct Bounds {
  double least = -std::numeric_limits<double>::infinity();
  double most = std::numeric_limits<double>::infinity();
  /// The value must be above `least`, not merely reach it.
  bool above_least = false;
  /// `most` is one of the stated limits, not a matter of meaning.
  bool most_is_limit = false;
  std::size_t bytes = limits::name_bytes;
  std::size_t items = limits::entries;
  bool may_be_empty = false;
  /// It may also be spelled with units, such as `"2h"`.
  bool is_minutes = false;
};

inline constexpr Bounds a_name_or_blank{.may_be_empty = true};
inline constexpr Bounds a_note{.bytes = limits::note_bytes, .may_be_empty = true};
inline constexpr Bounds a_path{.bytes = limits::path_bytes};
inline constexpr Bounds some_minutes{.least = 0, .most = limits::minutes, .is_minutes = true};
inline constexpr Bounds a_lifetime{
    .least = 0, .most = limits::minutes, .above_least = true, .is_minutes = true};
inline constexpr Bounds a_wait{.least = 0, .most = limits::wait_seconds, .most_is_limit = true};

constexpr Bounds between(double least, double most) {
  return {.least = least, .most = most};
}

template <class Owner, class T>
struct Field {
  using Value = T;

  std::string_view name;
  T Owner::*member;
  std::string_view help;
  Bounds bounds;
  bool is_required = false;
  /// Another spelling that existing callers send: accepted, and not advertised.
  std::string_view alias;
  bool is_listed = true;

  /// Without its help, which another tool gives.
  [[nodiscard]] constexpr Field briefly() const {
    Field copy = *this;
    copy.help = {};
    return copy;
  }

  /// Accepted, and not advertised.
  [[nodiscard]] constexpr Field unlisted() const {
    Field copy = *this;
    copy.is_listed = false;
    return copy;
  }

  [[nodiscard]] constexpr Field also(std::string_view other_name) const {
    Field copy = *this;
    copy.alias = other_name;
    return copy;
  }
};

template <class Owner, class T>
constexpr Field<Owner, T> required(std::string_view name, T Owner::*member, std::string_view help,
                                   Bounds bounds = {}) {
  return {name, member, help, bounds, true};
}

/// When absent, the member keeps the default that its struct gives it.
template <class Owner, class T>
constexpr Field<Owner, T> optional(std::string_view name, T Owner::*member, std::string_view help,
                                   Bounds bounds = {}) {
  return {name, member, help, bounds, false};
}

enum class Effect { reads, changes, destroys };

struct About {
  std::string_view name;
  Effect effect{};
  std::string_view help;
  std::string_view alias;
  /// Offered to agents. The rest serve the command line.
  bool is_listed = true;
  /// It works on the server's own disk, so HTTP does not offer it.
  bool is_local = false;
  /// Its words on the command line, such as `plan create`.
  std::string_view command;
};

template <class... Fields>
struct Declaration {
  About about;
  std::tuple<Fields...> fields;
  /// Keys that existing callers send, and that mean nothing here, with spaces between them.
  std::string_view ignored;
  /// Its first field's value may stand for the whole object.
  bool may_be_just_its_first = false;

  [[nodiscard]] constexpr Declaration ignoring(std::string_view keys) const {
    return {about, fields, keys, may_be_just_its_first};
  }
  [[nodiscard]] constexpr Declaration as_command(std::string_view words) const {
    Declaration copy = *this;
    copy.about.command = words;
    return copy;
  }

  [[nodiscard]] constexpr Declaration or_just_its_first() const {
    return {about, fields, ignored, true};
  }
};

template <class... Fields>
constexpr Declaration<Fields...> tool(About about, Fields... fields) {
  return {about, {fields...}};
}

/// An object inside a tool's arguments.
template <class... Fields>
constexpr Declaration<Fields...> object(Fields... fields) {
  return {{}, {fields...}};
}

/// Specialised for each command, and for each object inside one.
template <class T>
inline constexpr std::nullptr_t declaration = nullptr;

template <class T>
concept Declared = !std::is_null_pointer_v<std::remove_cv_t<decltype(declaration<T>)>>;

/// Visits the declared fields of `T`, and those that all changing or all paged tools share.
template <Declared T, class Visit>
constexpr void for_each_field(Visit&& visit) {
  std::apply([&](const auto&... field) { (visit(field), ...); }, declaration<T>.fields);
  if constexpr (requires { &T::cursor; }) {
    visit(optional("limit", &T::limit, "", between(1, limits::page_items)));
    visit(optional("cursor", &T::cursor, "A reply's nextCursor.", a_note));
  }
  if constexpr (requires { &T::request_id; }) {
    visit(optional("requestId", &T::request_id, "Makes a retry safe."));
  }
}

}  // namespace dibs::tools
