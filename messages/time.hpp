#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace dibs {

using Duration = std::chrono::milliseconds;
using Instant = std::chrono::sys_time<Duration>;

inline constexpr Instant never = Instant::max();

/// Rounded up, so that a positive span never becomes zero.
inline Duration from_seconds(double seconds) {
  using std::chrono::duration;
  return std::chrono::ceil<Duration>(
      std::chrono::round<std::chrono::microseconds>(duration<double>(seconds)));
}

inline Duration from_minutes(double minutes) {
  return from_seconds(minutes * 60);
}

/// ISO 8601 in UTC, with milliseconds.
std::string format_time(Instant time);

/// Reads ISO 8601 with any UTC offset, or a date alone as midnight UTC.
std::optional<Instant> parse_time(std::string_view text);

}  // namespace dibs
