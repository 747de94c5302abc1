#include "messages/text.hpp"

#include "tests/support/test_engine.hpp"

namespace dibs::test {
namespace {

TEST_CASE("a time may be spelled in any ISO 8601 way that fixes its offset") {
  const auto [spelled, expected] = GENERATE(table<std::string, std::string>({
      {"2030-01-31T09:00:00.250Z", "2030-01-31T09:00:00.250Z"},
      {"2030-01-31t09:00:00z", "2030-01-31T09:00:00.000Z"},
      {"2030-01-31T10:30:00+01:30", "2030-01-31T09:00:00.000Z"},
      {"2030-01-31T04:00:00-0500", "2030-01-31T09:00:00.000Z"},
      {"2030-01-31 09:00:00.123456789+00:00", "2030-01-31T09:00:00.123Z"},
      {"2030-01-31 10:00:00 +0100", "2030-01-31T09:00:00.000Z"},
      {"2030-01-31T09:00Z", "2030-01-31T09:00:00.000Z"},
      {" 2030-01-31 ", "2030-01-31T00:00:00.000Z"},
  }));
  CAPTURE(spelled);
  CHECK(format_time(parse_time(spelled).value_or(Instant{})) == expected);
}

TEST_CASE("a time that is ambiguous or impossible is not guessed at") {
  CHECK_FALSE(
      parse_time(GENERATE("2030-01-31T09:00:00", "01/02/2030", "2030-02-30", "2030-01-31x", "")));
}

TEST_CASE("text is shortened at a character boundary") {
  CHECK(shorten("a\u00e9b", 2) == "a");
  CHECK(shorten("a\u00e9b", 3) == "a\u00e9");
}

TEST_CASE("nothing that moves a terminal stays raw") {
  CHECK(printable("a\x1b[2J\n\u009b\u202e\xff\u00e9") ==
        "a\\u001b[2J\\u000a\\u009b\\u202e\\xff\u00e9");
}

}  // namespace
}  // namespace dibs::test
