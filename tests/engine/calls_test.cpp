#include <caf/actor_system.hpp>
#include <caf/actor_system_config.hpp>

#include "tests/support/test_engine.hpp"

namespace dibs::test {
namespace {

TEST_CASE("a repeated call changes nothing more, for ten minutes and across a restart") {
  TestEngine engine;
  const CreateIntent create{
      .files = {{"a.ts"}}, .claimed_by = "ann", .environment_id = "e", .request_id = "r"};
  const auto first = engine.call(create);
  const UpdateIntent update{.id = first.id, .auto_expire = true, .request_id = "r"};
  const auto expires_at = engine.call(update).expires_at;
  engine.restart(9min);
  CHECK(engine.call(update).expires_at == expires_at);
  engine.release(first);
  CHECK(engine.call(create).status == IntentStatus::completed);

  CreateIntent other = create;
  other.priority = 6;
  const DeleteIntent remove{engine.call(other).id, "r"};
  CHECK(remove.id != first.id);
  engine.call(remove);
  CHECK(engine.call(remove).id == remove.id);

  engine.advance(2min);
  CHECK(engine.call(create).id > remove.id);
}

TEST_CASE("a refused call is not remembered") {
  TestEngine engine;
  const auto holder = engine.claim("ann", {"a.ts"});
  const CreateIntent create{
      .files = {{"a.ts"}}, .claimed_by = "bob", .on_conflict = OnConflict::fail, .request_id = "r"};
  CHECK(engine.refusal(create).code == Code::conflict);
  engine.release(holder);
  CHECK(engine.call(create).status == IntentStatus::active);
}

TEST_CASE("a program's calls are held to the same bounds as a client's") {
  TestEngine engine;
  CHECK(engine.refusal(CreateIntent{.files = {{"a"}, {"b", 5}}, .claimed_by = "ann"}).field ==
        "files[1].intentLevel");
  CHECK(engine.refusal(CreateIntent{.files = {{"\xff"}}, .claimed_by = "ann"}).field ==
        "files[0].filePath");
  CHECK(engine.refusal(WaitForIntent{{1}, std::nan("")}).field == "timeoutSeconds");
  CHECK(engine.refusal(WaitForIntent{{1}, 51}).code == Code::limit);
  Files many;
  for (int i = 0; i < 300; ++i)
    many.push_back({std::to_string(i) + "{a,b,c,d}{a,b,c,d}{a,b,c,d}{a,b,c,d}"});
  CHECK(engine.refusal(CreateIntent{.files = many, .claimed_by = "ann"}).code == Code::limit);
}

TEST_CASE("an overlap lists twenty intents, blocking holders first") {
  TestEngine engine;
  for (int i = 0; i < 25; ++i)
    engine.call(CreateIntent{.files = {{"a.ts", level::read}}, .claimed_by = "reader"});
  const auto holder = engine.claim("ann", {"a.ts"});
  const Overlap overlap = overlap_in(engine.claim("bob", {"a.ts"}));
  CHECK(overlap.overlapping_intents.size() == 20);
  CHECK(overlap.overlapping_intents.front().intent_id == holder.id);
  CHECK(overlap.more_overlaps == true);
}

TEST_CASE("filters find the same intents as a scan, across blocks and a restart") {
  TestEngine engine;
  std::vector<std::future<Response<IntentReply>>> replies;
  for (int i = 0; i < 9000; ++i) {
    if (i % 1000 == 0) engine.advance(1s);
    replies.push_back(
        engine->call(CreateIntent{.files = {{"Src/Part" + std::to_string(i) + ".ts"}},
                                  .claimed_by = "agent" + std::to_string(i % 97),
                                  .environment_id = i % 501 == 0 ? "rare" : "default"}));
  }
  std::map<IntentId, Intent, std::greater<>> all;
  for (auto& reply : replies) {
    Intent intent = *reply.get();
    if (intent.id.value % 450 == 0)
      intent = engine.call(CancelIntent{intent.id, intent.claimed_by});
    all[intent.id] = intent;
  }
  engine.restart();

  const auto check = [&](ListIntents filters, const std::function<bool(const Intent&)>& passes) {
    std::vector<IntentId> found;
    do {
      const IntentPage page = engine.call(filters);
      for (const Intent& intent : page.intents) found.push_back(intent.id);
      filters.cursor = page.next_cursor;
    } while (filters.cursor);
    std::vector<IntentId> expected;
    for (const auto& [id, intent] : all) {
      if (passes(intent)) expected.push_back(id);
    }
    CHECK_FALSE(expected.empty());
    CHECK(found == expected);
  };
  check({.claimed_by = "agent3"}, [](auto& intent) { return intent.claimed_by == "agent3"; });
  check({.environment_id = "rare"}, [](auto& intent) { return intent.environment_id == "rare"; });
  check({.status = {IntentStatus::cancelled}},
        [](auto& intent) { return intent.closed_at.has_value(); });
  check({.file_path_contains = "/src/part41"},
        [](auto& intent) { return intent.files[0].file_path.starts_with("Src/Part41"); });
  check({.created_after = start_of_time + 4s, .created_before = start_of_time + 6s},
        [](auto& intent) { return intent.created_at == start_of_time + 5s; });
}

TEST_CASE("inside a host's CAF system with several workers, each file has one winner") {
  caf::actor_system_config config;
  config.set("scheduler.max-threads", 4);
  caf::actor_system system{config};
  TestEngine engine{{.system = &system}};
  std::vector<std::future<Response<IntentReply>>> replies;
  replies.reserve(600);
  for (int i = 0; i < 600; ++i) {
    replies.push_back(engine->call(CreateIntent{.files = {{std::to_string(i % 10)}},
                                                .claimed_by = std::to_string(i),
                                                .environment_id = std::to_string(i % 3)}));
  }
  CHECK(std::ranges::count_if(replies, [](auto& reply) {
          return reply.get()->status == IntentStatus::active;
        }) == 30);
}

}  // namespace
}  // namespace dibs::test
