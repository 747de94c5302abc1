#pragma once

#include <charconv>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

namespace dibs {

/// A serial number of one kind of thing, written as `Prefix` and digits. Zero names nothing.
template <char Prefix>
struct Id {
  std::uint64_t value{};

  /// Text that no id has gives the id of nothing.
  static Id parse(std::string_view text) {
    Id id;
    if (!text.starts_with(Prefix)) return {};
    std::from_chars(text.data() + 1, text.data() + text.size(), id.value);
    return id.text() == text ? id : Id{};
  }

  [[nodiscard]] std::string text() const { return Prefix + std::to_string(value); }
  explicit operator bool() const { return value != 0; }
  auto operator<=>(const Id&) const = default;
  friend std::size_t hash_value(Id id) { return id.value; }
};

template <class T>
inline constexpr bool is_id = false;
template <char Prefix>
inline constexpr bool is_id<Id<Prefix>> = true;

/// Intent ids rise in order of creation.
using IntentId = Id<'i'>;

/// A plan's number in the store. Callers know it by its `plan_id`, which they may choose.
using PlanSerial = Id<'p'>;

/// A task's position in its plan, in the order added.
using TaskIndex = std::uint32_t;

/// One stdio connection. Its bridge picks it at random and keeps it across reconnects.
using SessionId = Id<'s'>;

}  // namespace dibs
