#include <fmt/format.h>

#include <random>
#include <set>

#include "tests/support/test_engine.hpp"

namespace dibs::test {
namespace {

std::vector<NoticeKind> notices_for(TestEngine& engine, const std::string& agent) {
  std::vector<NoticeKind> kinds;
  for (const Notice& notice :
       engine.run(CheckOverlap{.files = {{"x"}}, .claimed_by = agent}).notices) {
    kinds.push_back(notice.kind);
  }
  return kinds;
}

TEST_CASE("a wait") {
  TestEngine engine;
  const auto holder = engine.claim("ann", {"a.ts"});
  const auto waiter = engine.claim("bob", {"a.ts"});
  const auto last = engine.claim("cy", {"a.ts"});
  std::stop_source listening;
  auto wait = engine->call(WaitForIntent{waiter.id}, Caller{.listening = listening.get_token()});
  engine.advance(24s);
  REQUIRE(wait.wait_for(0s) == std::future_status::timeout);

  SECTION("ends with the grant, which it picks up") {
    engine.release(holder);
    CHECK(wait.get()->status == IntentStatus::active);
    engine.advance(6min);
    CHECK(engine.peek(waiter.id).status == IntentStatus::active);
  }
  SECTION("picks nothing up once its caller has stopped listening") {
    listening.request_stop();
    engine.release(holder);
    engine.advance(5min);
    CHECK(engine.peek(waiter.id).reason == ExpiryReason::not_picked_up);
    CHECK(engine.peek(last.id).status == IntentStatus::active);
  }
  SECTION("ends when its time is up, with no call to prompt it") {
    engine.clock().advance(1s);
    CHECK(wait.get()->status == IntentStatus::queued);
  }
  SECTION("ends when the intent is cancelled") {
    engine.call(CancelIntent{waiter.id, "bob"});
    CHECK(wait.get()->status == IntentStatus::cancelled);
  }
  SECTION("ends when the intent is deleted") {
    engine.call(DeleteIntent{waiter.id});
    CHECK(wait.get().refusal().code == Code::not_found);
  }
  SECTION("ends when the engine stops") {
    engine.stop();
    CHECK(wait.get()->status == IntentStatus::queued);
  }
}

TEST_CASE("the overview has the deadlocks that their waiters are told of") {
  std::mt19937 random{1};
  std::size_t most_at_once = 0;
  for (int round = 0; round < 30; ++round) {
    TestEngine engine;
    std::vector<IntentId> ids;
    for (int i = 0; i < 60; ++i) {
      // Each group of agents keeps mostly to its own files, so that there are several loops.
      const auto group = random() % 4;
      const auto file =
          fmt::format("{}/{}", random() % 10 == 0 ? random() % 4 : group, random() % 4);
      ids.push_back(engine.claim(fmt::format("agent-{}-{}", group, random() % 5), {file}).id);
    }
    std::set<std::vector<IntentId>> told;
    for (const IntentId id : ids) told.insert(engine.call(WaitForIntent{id, 0}).deadlock);
    told.erase(std::vector<IntentId>{});
    CAPTURE(round);
    CHECK(std::ranges::is_permutation(engine.call(GetOverview{}).deadlocks, told));
    most_at_once = std::max(most_at_once, told.size());
  }
  CHECK(most_at_once > 1);
}

TEST_CASE("an expiry moves the queue with no call to prompt it") {
  TestEngine engine;
  engine.call(CreateIntent{.files = {{"a.ts"}},
                           .claimed_by = "ann",
                           .auto_expire = true,
                           .max_auto_expire_minutes = 0.1});
  auto wait = engine->call(WaitForIntent{engine.claim("bob", {"a.ts"}).id});
  engine.advance(5999ms);
  engine.clock().advance(1ms);
  CHECK(wait.get()->granted_at == start_of_time + 6s);
}

TEST_CASE("a list straight after a restart shows what fell due meanwhile") {
  TestEngine engine;
  const auto intent =
      engine.call(CreateIntent{.files = {{"a.ts"}}, .claimed_by = "ann", .auto_expire = true});
  engine.restart(2h);
  CHECK(engine.peek(intent.id).status == IntentStatus::expired);
}

TEST_CASE("the worst-ranked waiter hears of a deadlock that another closes") {
  TestEngine engine;
  const auto held_by_ann = engine.claim("ann", {"a.ts"});
  engine.claim("bob", {"b.ts"});
  const auto first = engine.claim("ann", {"b.ts"}, 1);
  auto wait = engine->call(WaitForIntent{first.id});
  const auto second = engine.claim("bob", {"a.ts"}, 9);
  const IntentReply woken = *wait.get();
  CHECK(woken.deadlock == std::vector{second.id, first.id});
  CHECK_THAT(overlap_in(woken).message,
             Catch::Contains("You should give up " + held_by_ann.id.text()));

  auto other_wait = engine->call(WaitForIntent{second.id});
  engine.release(held_by_ann);
  CHECK(other_wait.get()->status == IntentStatus::active);
}

TEST_CASE("an owner's silence goes on counting while the engine is stopped") {
  TestEngine engine;
  const auto intent = engine.claim("ann", {"a.ts"});
  engine.restart(20min);
  CHECK_FALSE(engine.peek(intent.id).owner_gone);
  engine.restart(10min);
  CHECK(engine.peek(intent.id).owner_gone == true);
}

TEST_CASE("each notice is given once") {
  TestEngine engine;
  const auto holder = engine.claim("ann", {"a.ts"});
  engine.call(CreateIntent{.files = {{"a.ts"}}, .claimed_by = "bob", .auto_expire = true});
  CHECK(notices_for(engine, "ann") == std::vector{NoticeKind::waited_for});
  engine.call(CancelIntent{holder.id, "cy", true});
  CHECK(notices_for(engine, "ann") == std::vector{NoticeKind::closed});
  CHECK(notices_for(engine, "bob") == std::vector{NoticeKind::granted});
  engine.advance(61min);
  CHECK(notices_for(engine, "bob") == std::vector{NoticeKind::expired});
  CHECK(notices_for(engine, "ann").empty());
  CHECK(notices_for(engine, "bob").empty());
}

TEST_CASE("calls past the limit in flight are refused as busy") {
  TestEngine engine{{.most_calls_in_flight = 4}};
  engine.claim("ann", {"a.ts"});
  const auto waiter = engine.claim("bob", {"a.ts"});
  for (int i = 0; i < 4; ++i) engine->call(WaitForIntent{waiter.id});
  CHECK(engine.refusal(GetIntent{waiter.id}).code == Code::busy);
}

}  // namespace
}  // namespace dibs::test
