#include <deque>

#include "tests/model/lockstep.hpp"
#include "tests/model/random_calls.hpp"
#include "tests/support/faulty_disk.hpp"

namespace dibs::test {
namespace {

/// What must hold of a store, whenever it was cut off.
void check_tasks_against_intents(Engine& engine) {
  std::set<IntentId> in_use;
  for (const std::string& id : model_plans()) {
    const auto plan = engine.call(GetPlan{id}).get();
    for (const Task& task : plan ? plan->tasks : PageItems<Task>{}) {
      CAPTURE(id, task.id);
      const auto intent = engine.call(GetIntent{task.intent_id.value_or(IntentId{})}).get();
      if (task.status != TaskStatus::in_progress) {
        REQUIRE((!intent || !is_live(intent->status)));
        continue;
      }
      REQUIRE(in_use.insert(task.intent_id.value_or(IntentId{})).second);
      // Only an intent that was completed first can be deleted under a running task.
      if (!intent) continue;
      REQUIRE(intent->claimed_by == task.assigned_to);
      REQUIRE(
          (intent->status == IntentStatus::active || intent->status == IntentStatus::completed));
    }
  }
}

TEST_CASE("a crash at any boundary of the journal leaves tasks and intents in step", "[crashes]") {
  const unsigned seed = GENERATE(1001U, 1002U, 1003U);
  std::mutex mutex;
  std::deque<TempDirectory> images;
  FaultyDisk disk;
  disk.after_sync = [&](const std::filesystem::path& store) {
    const std::lock_guard lock{mutex};
    // RocksDB may delete a file that it has done with while this runs.
    std::error_code vanished;
    const auto& image = images.emplace_back().path();
    do {
      using Copy = std::filesystem::copy_options;
      std::filesystem::copy(store, image, Copy::recursive | Copy::overwrite_existing, vanished);
    } while (vanished == std::errc::no_such_file_or_directory);
  };
  Lockstep lockstep{seed, 75, {.storage_environment = disk.environment()}};

  int crashes = 0;
  for (int step = 0; step < 250; ++step) {
    CAPTURE(seed, step);
    lockstep.step();
    for (const std::lock_guard lock{mutex}; !images.empty(); images.pop_front(), ++crashes) {
      Engine recovered{{.root = lockstep.engine().root(),
                        .store = images.front().path(),
                        .clock = std::make_shared<ManualClock>(lockstep.engine().now())}};
      if (images.size() == 1) lockstep.compare_plans(recovered);
      check_tasks_against_intents(recovered);
    }
  }
  CHECK(crashes > 50);
}

}  // namespace
}  // namespace dibs::test
