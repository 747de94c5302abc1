#include <latch>

#include "tests/support/test_engine.hpp"

namespace dibs::test {
namespace {

TEST_CASE("a subscriber gets each event after its sequence number, and holds nothing up") {
  TestEngine engine;
  engine.claim("ann", {"before.ts"});
  const std::uint64_t start = engine.call(ReadLog{}).last;
  constexpr std::size_t claims = 600;
  std::latch may_read{1};
  std::latch has_read{claims};
  std::vector<std::string> files;
  const std::jthread subscription = engine->subscribe(start, [&](const LogEntry& event) {
    may_read.wait();
    files.push_back(event.files.at(0));
    has_read.count_down();
  });

  std::vector<std::string> claimed;
  while (claimed.size() < claims)
    engine.claim("ann", {claimed.emplace_back(std::to_string(claimed.size()) + ".ts")});
  may_read.count_down();
  has_read.wait();
  CHECK(files == claimed);
  SECTION("and may outlive the engine") {
    engine.stop();
  }
  SECTION("and may end while it waits") {}
}

}  // namespace
}  // namespace dibs::test
