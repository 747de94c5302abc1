#include "messages/time.hpp"

#include <date/date.h>
#include <fmt/compile.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "messages/text.hpp"

namespace dibs {

std::string format_time(Instant time) {
  // A reply's times are mostly one and the same.
  thread_local std::pair<Instant, std::string> last{never, ""};
  if (last.first == time) return last.second;
  last.first = time;
  const auto day = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date{day};
  const std::chrono::hh_mm_ss clock{time - day};
  return last.second = fmt::format(FMT_COMPILE("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z"),
                                   int{date.year()}, unsigned{date.month()}, unsigned{date.day()},
                                   clock.hours().count(), clock.minutes().count(),
                                   clock.seconds().count(), clock.subseconds().count());
}

std::optional<Instant> parse_time(std::string_view text) {
  std::string spelling{trim(text)};
  std::ranges::transform(spelling, spelling.begin(),
                         [](unsigned char c) { return std::toupper(c); });
  if (spelling.ends_with('Z')) spelling.replace(spelling.size() - 1, 1, "+00");
  // A space in a format matches any white space, or none.
  for (const char* format : {"%FT%H:%M:%12S %Ez", "%FT%H:%M:%12S %z", "%FT%R %Ez", "%FT%R %z",
                             "%F %H:%M:%12S %Ez", "%F %H:%M:%12S %z", "%F %R %Ez", "%F"}) {
    std::istringstream in{spelling};
    date::sys_time<std::chrono::microseconds> time;
    if (date::from_stream(in, format, time) && in.rdbuf()->in_avail() <= 0) {
      return std::chrono::floor<Duration>(time);
    }
  }
  return std::nullopt;
}

}  // namespace dibs
