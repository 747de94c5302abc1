#include "tests/support/test_engine.hpp"

namespace dibs::test {
namespace {

Ruling edit(TestEngine& engine, const char* conversation, const char* file) {
  return engine.call(Guard{.event = HookEvent::before_edit,
                           .conversation = conversation,
                           .paths = {engine.root() / file}});
}

}  // namespace

TEST_CASE("automatic claims end ten minutes after their agent's last edit") {
  TestEngine engine;
  REQUIRE_FALSE(edit(engine, "ann", "a.ts").denial);
  engine.advance(9min);
  REQUIRE_FALSE(edit(engine, "ann", "b.ts").denial);
  engine.restart(9min);
  CHECK(edit(engine, "bob", "a.ts").denial);
  engine.advance(1min);
  CHECK_FALSE(edit(engine, "bob", "a.ts").denial);
  CHECK_FALSE(edit(engine, "bob", "b.ts").denial);
}

TEST_CASE("an edit picks up its agent's grant, and takes over one that has lapsed") {
  TestEngine engine;
  const IntentReply holder = engine.claim("holder", {"a.ts", "b.ts"});
  engine.call(Guard{.event = HookEvent::before_tool,
                    .conversation = "ann",
                    .tool = "file_intent_create",
                    .input = R"({"files":"a.ts","description":"work","claimedBy":"ann"})"});
  const IntentReply anns = engine.call(CreateIntent{files_of({"a.ts"}), "work", "ann"});
  const IntentReply absentees = engine.claim("absentee", {"b.ts"});
  engine.release(holder);
  REQUIRE_FALSE(edit(engine, "ann", "a.ts").denial);
  engine.advance(6min);
  CHECK(edit(engine, "bob", "a.ts").denial);
  CHECK_FALSE(edit(engine, "bob", "b.ts").denial);
  CHECK(engine.peek(anns.id).status == IntentStatus::active);
  CHECK(engine.peek(absentees.id).status == IntentStatus::expired);
}

}  // namespace dibs::test
