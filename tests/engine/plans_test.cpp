#include "tests/support/faulty_disk.hpp"
#include "tests/support/test_engine.hpp"

namespace dibs::test {
namespace {

using Strings = std::vector<std::string>;

TaskFields task(const std::string& id, Strings dependencies = {}, const Strings& files = {}) {
  return {.id = id,
          .name = "do " + id,
          .dependencies = std::move(dependencies),
          .files = files_of(files)};
}

CreatePlan plan_of(std::vector<TaskFields> tasks) {
  return {"plan", "p", std::move(tasks)};
}

UpdateTask set(const std::string& id, TaskStatus status, const std::string& agent) {
  return {"p", id, {.status = status}, agent};
}

ClaimNext patient(const std::string& agent) {
  return {.plan_id = "p", .agent_id = agent, .wait_seconds = 50};
}

std::string id_in(const Handout& handout) {
  return handout.task.value_or(Task{}).id;
}

TEST_CASE("a waiting claim") {
  TestEngine engine;
  engine.call(plan_of({task("a"), task("b", {"a"}, {"b.ts"})}));
  engine.call(ClaimNext{
      .plan_id = "p", .agent_id = "ann", .auto_expire = true, .max_auto_expire_minutes = 0.5});
  std::stop_source listening;
  auto first = engine->call(patient("bob"), Caller{.listening = listening.get_token()});
  auto second = engine->call(patient("cy"));

  SECTION("is served in order of arrival, and the rest hear when the plan is done") {
    engine.call(set("a", TaskStatus::completed, "ann"));
    CHECK(id_in(*first.get()) == "b");
    engine.call(set("b", TaskStatus::completed, "bob"));
    CHECK(second.get()->reason == IdleReason::done);
  }
  SECTION("takes nothing once its caller has stopped listening") {
    listening.request_stop();
    engine.call(set("a", TaskStatus::completed, "ann"));
    CHECK(id_in(*second.get()) == "b");
  }
  SECTION("goes on waiting for files that a plain intent holds") {
    const auto holder = engine.claim("dee", {"b.ts"});
    engine.call(set("a", TaskStatus::completed, "ann"));
    CHECK_THAT(engine.call(ClaimNext{"p", "eve"}).message.value_or(""),
               Catch::Contains("b is ready, but dee holds b.ts"));
    engine.release(holder);
    CHECK(id_in(*first.get()) == "b");
  }
  SECTION("gets a task whose intent has expired") {
    engine.advance(30s);
    CHECK(id_in(*first.get()) == "a");
    engine.advance(20s);
    CHECK(second.get()->reason == IdleReason::waiting);
  }
  SECTION("hears when the plan is stuck") {
    engine.call(set("a", TaskStatus::failed, "ann"));
    CHECK_THAT(first.get()->message.value_or(""), Catch::Contains("Failed: a (holds up b)"));
    CHECK(second.get()->reason == IdleReason::stuck);
  }
  SECTION("hears when the plan is deleted") {
    engine.call(DeletePlan{"p"});
    CHECK(first.get().refusal().code == Code::not_found);
  }
  SECTION("ends when the engine stops") {
    engine.stop();
    CHECK(second.get()->reason == IdleReason::waiting);
  }
}

TEST_CASE("a stuck plan names what is unresolvable, held, or with an agent that is gone") {
  TestEngine engine;
  TaskFields held = task("held");
  held.status = TaskStatus::blocked;
  engine.call(plan_of({task("a"), task("b", {"missing"}), held}));
  engine.call(ClaimNext{"p", "ann"});
  engine.advance(30min);
  const Handout idle = engine.call(ClaimNext{"p", "bob"});
  CHECK(idle.reason == IdleReason::stuck);
  CHECK_THAT(idle.message.value_or(""), Catch::Contains("gone: a by ann") &&
                                            Catch::Contains("Held: held") &&
                                            Catch::Contains("\"missing\" (holds up b)"));
}

TEST_CASE("a task and its intent start in one sync") {
  FaultyDisk disk;
  TestEngine engine{{.storage_environment = disk.environment()}};
  engine.call(plan_of({task("a", {}, {"a.ts"})}));
  const int syncs_before = disk.syncs;
  CHECK(engine.call(ClaimNext{"p", "ann"}).intent.value_or(IntentReply{}).status ==
        IntentStatus::active);
  CHECK(disk.syncs - syncs_before == 1);
}

TEST_CASE("a plan whose imported tasks cannot all run is not made") {
  TestEngine engine;
  CreatePlan create = plan_of({task("a", {}, {"src/"}), task("b", {}, {"src/b.ts"})});
  for (TaskFields& fields : create.tasks)
    std::tie(fields.status, fields.assigned_to) = std::pair{TaskStatus::in_progress, fields.id};
  CHECK(engine.refusal(create).code == Code::conflict);
  CHECK(engine.call(ListIntents{}).intents.empty());
  create.tasks[1].assigned_to = "a";
  CHECK(engine.call(create).counts[TaskStatus::in_progress] == 2);
}

TEST_CASE("a loop is listed in the order of its dependencies") {
  TestEngine engine;
  const std::vector tasks{task("a", {"b"}), task("x", {"a"}), task("b", {"c"}), task("c", {"d"})};
  const TaskFields closing = task("d", {"a"});
  CreatePlan whole = plan_of(tasks);
  whole.tasks.push_back(closing);
  CHECK(engine.refusal(whole).cycle == Strings{"a", "b", "c", "d"});
  engine.call(plan_of(tasks));
  CHECK(engine.refusal(AddTask{"p", closing}).cycle == Strings{"d", "a", "b", "c"});
}

TEST_CASE("one plan id is given out once, whatever the environments") {
  TestEngine engine;
  std::vector<std::future<Response<PlanWithTasks>>> replies(40);
  for (int i = 0; auto& reply : replies) {
    reply = engine->call(
        CreatePlan{.name = "plan", .plan_id = "p", .environment_id = std::to_string(i++ % 5)});
  }
  CHECK(std::ranges::count_if(replies,
                              [](auto& reply) { return static_cast<bool>(reply.get()); }) == 1);
}

TEST_CASE("a repeated claim gets the same task, after its plan has left memory too") {
  TestEngine engine;
  CreatePlan create = plan_of({task("a"), task("b")});
  create.environment_id = "e";
  engine.call(create);
  const ClaimNext claim{.plan_id = "p", .agent_id = "ann", .request_id = "r"};
  engine.call(claim);
  engine.call(set("a", TaskStatus::completed, "ann"));
  engine.restart();
  const Handout again = engine.call(claim);
  CHECK(id_in(again) == "a");
  CHECK(again.intent.value_or(IntentReply{}).status == IntentStatus::completed);
}

TEST_CASE("a very long chain needs no deep stack, and its order catches up with new tasks") {
  TestEngine engine;
  constexpr int length = 60'000;
  TaskFields lone = task("lone");
  lone.priority = TaskPriority::high;
  std::vector tasks{lone, task("0")};
  for (int i = 1; i < length; ++i)
    tasks.push_back(task(std::to_string(i), {std::to_string(i - 1)}));
  CHECK(engine.call(plan_of(tasks)).ready == Strings{"lone", "0"});

  TaskFields urgent = task("urgent", {std::to_string(length - 1)});
  urgent.priority = TaskPriority::critical;
  engine.call(AddTask{"p", urgent});
  engine.advance(1s);
  CHECK(engine.call(GetPlan{"p"}).ready == Strings{"0", "lone"});
  CHECK(engine.refusal(UpdateTask{"p", "0", {.dependencies = Strings{"urgent"}}}).cycle.size() ==
        length + 1);
}

}  // namespace
}  // namespace dibs::test
