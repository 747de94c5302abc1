#include <fstream>

#include "persistence/files.hpp"
#include "persistence/mark.hpp"
#include "tests/support/faulty_disk.hpp"
#include "tests/support/test_engine.hpp"

namespace dibs::test {
namespace {

namespace fs = std::filesystem;

CreateIntent claim_of(const std::string& path) {
  return {.files = {{path}}, .description = "about " + path, .claimed_by = "ann"};
}

TEST_CASE("no reply leaves before its events are synced, a read's included") {
  FaultyDisk disk;
  TestEngine engine{{.storage_environment = disk.environment()}};
  disk.hold_syncs();
  auto claim = engine->call(claim_of("a.ts"));
  disk.await_held_sync();
  auto check = engine->call(CheckOverlap{.files = {{"a.ts"}}});
  std::vector<std::future<Response<IntentReply>>> more(100);
  for (auto& reply : more) reply = engine->call(claim_of("b.ts"));
  CHECK(check.wait_for(200ms) == std::future_status::timeout);
  CHECK(claim.wait_for(0s) == std::future_status::timeout);

  const int syncs_before = disk.syncs;
  disk.release_syncs();
  CHECK(claim.get()->status == IntentStatus::active);
  CHECK(check.get()->has_overlap);
  for (auto& reply : more) reply.wait();
  CHECK(disk.syncs - syncs_before < 100);
}

TEST_CASE("a release and the grant that it causes share one sync") {
  FaultyDisk disk;
  TestEngine engine{{.storage_environment = disk.environment()}};
  const auto holder = engine.claim("ann", {"a.ts"});
  auto wait = engine->call(WaitForIntent{engine.claim("bob", {"a.ts"}).id});
  const int syncs_before = disk.syncs;
  engine.release(holder);
  CHECK(wait.get()->status == IntentStatus::active);
  CHECK(disk.syncs - syncs_before == 1);
}

TEST_CASE("after a failed sync every call fails, and what was acknowledged stays") {
  FaultyDisk disk;
  std::atomic<int> failures = 0;
  TestEngine engine{{.on_failure = [&](const std::string& /*cause*/) { ++failures; },
                     .storage_environment = disk.environment()}};
  const auto kept = engine.call(claim_of("a.ts"));
  disk.fails_syncs = true;
  CHECK(engine.refusal(claim_of("b.ts")).code == Code::unavailable);
  disk.fails_syncs = false;
  CHECK(engine.refusal(GetIntent{kept.id}).code == Code::unavailable);
  CHECK(engine.refusal(ListIntents{}).code == Code::unavailable);
  CHECK(failures == 1);
  engine.restart();
  CHECK(engine.peek(kept.id).status == IntentStatus::active);
}

TEST_CASE("a store as a crash leaves it") {
  TestEngine engine;
  for (const char* path : {"first.ts", "second.ts", "third.ts"}) engine.call(claim_of(path));
  const TempDirectory copy;
  fs::copy(engine.store(), copy.path(), fs::copy_options::recursive);
  fs::path wal;
  for (const auto& file : fs::directory_iterator{copy.path() / "db"}) {
    if (file.path().extension() == ".log") wal = std::max(wal, file.path());
  }
  std::string bytes = read_file(wal).value_or("");
  const auto count_intents = [&] {
    std::ofstream{wal} << bytes;
    return Engine{{.root = engine.root(), .store = copy.path()}}
        .call(ListIntents{})
        .get()
        ->intents.size();
  };

  SECTION("is rebuilt from its log") {
    CHECK(count_intents() == 3);
  }
  SECTION("is refused if its log is damaged midway") {
    bytes.at(bytes.find("second.ts")) = 'X';
    CHECK_THROWS_WITH(count_intents(),
                      Catch::Contains("3 events were synced, and its log ends after 1"));
    CHECK(read_file(wal) == bytes);
  }
  SECTION("opens without a write that was torn before it was acknowledged") {
    std::fill_n(&bytes.at(bytes.find("third.ts")), 20, '\0');
    persistence::Mark{copy.path() / "mark"}.advance(2);
    CHECK(count_intents() == 2);
  }
  SECTION("is refused if its log has lost an acknowledged call") {
    bytes.resize(bytes.find("third.ts"));
    CHECK_THROWS_WITH(count_intents(),
                      Catch::Contains("3 events were synced, and its log ends after 2"));
  }
  SECTION("opens with what is left once its mark is deleted") {
    bytes.resize(bytes.find("third.ts"));
    fs::remove(copy.path() / "mark");
    CHECK(count_intents() == 2);
  }
}

TEST_CASE("a store of a newer format is refused untouched") {
  const TempDirectory store;
  std::ofstream{store.path() / "format"} << "3\n";
  CHECK_THROWS_WITH(Engine({.store = store.path()}), Catch::Contains("has format 3"));
  CHECK(std::distance(fs::directory_iterator{store.path()}, {}) == 1);
}

TEST_CASE("a store has one engine at a time") {
  const TestEngine engine;
  CHECK_THROWS_WITH(Engine({.root = engine.root()}),
                    Catch::Contains("another program has it open"));
}

}  // namespace
}  // namespace dibs::test
