#include <fstream>

#include "analysis/git/git.hpp"
#include "tests/support/faulty_disk.hpp"
#include "tests/support/test_engine.hpp"

namespace dibs::test {
namespace {

void make_repository(const TestEngine& engine) {
  analysis::run_git(engine.root(), {{"init", "-q"}});
  std::ofstream{engine.root() / ".git/info/exclude"} << ".dibs\n";
}

StartChange start_of(const std::string& agent) {
  return {Scope{{"a.py"}}, "work", agent};
}

ManageChange recovery_of(IntentId change, const std::string& agent) {
  return {{.agent = agent, .intent_id = change}, ChangeAction::recover};
}

TEST_CASE("a change whose owner is gone is taken over under its own id") {
  TestEngine engine;
  make_repository(engine);
  const IntentId id = engine.call(start_of("ann")).intent_id;
  std::ofstream{engine.root() / "a.py"} << "x = 1\n";
  CHECK(engine.refusal(recovery_of(id, "bob")).code == Code::not_owner);

  engine.advance(30min);
  const Change taken = engine.call(recovery_of(id, "bob")).change.value_or(Change{});
  CHECK(taken.intent_id == id);
  CHECK(taken.edited_files == std::vector<std::string>{"a.py"});
  CHECK(engine.claim("ann", {"a.py"}).status == IntentStatus::queued);
  CHECK(engine.call(FinishChange{id}).status == VerdictStatus::accepted);
  CHECK(engine.peek(id).closed_by == "bob");
}

TEST_CASE("a take-over never leaves two agents holding one file") {
  TestEngine engine;
  make_repository(engine);
  const IntentId id = engine.call(start_of("ann")).intent_id;
  engine.claim("ann", {"*.py"});
  engine.advance(30min);
  CHECK(engine.refusal(recovery_of(id, "bob")).code == Code::conflict);
}

TEST_CASE("a receipt, its memory and the end of its task share one sync") {
  FaultyDisk disk;
  TestEngine engine{{.storage_environment = disk.environment()}};
  make_repository(engine);
  engine.call(CreatePlan{"plan", "p", {{.id = "t", .name = "task", .files = files_of({"a.py"})}}});
  const IntentId id = engine.call(ClaimNext{"p", "ann"}).intent.value_or(IntentReply{}).id;
  engine.call(StartChange{.intent_id = id});
  std::ofstream{engine.root() / "a.py"} << "x = 1\n";

  const int syncs_before = disk.syncs;
  CHECK(engine.call(FinishChange{id}).receipt.has_value());
  CHECK(disk.syncs - syncs_before == 1);
  CHECK(engine.call(GetPlan{"p"}).status == PlanStatus::completed);
  CHECK(engine.call(Recall{.scope = {"a.py"}}).records.size() == 1);
}

}  // namespace
}  // namespace dibs::test
