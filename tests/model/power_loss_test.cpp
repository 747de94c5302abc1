#include "messages/json_writer.hpp"
#include "tests/model/naive_plans.hpp"
#include "tests/model/random_calls.hpp"
#include "tests/support/simulated_disk.hpp"
#include "tests/support/test_engine.hpp"

namespace dibs::test {
namespace {

constexpr std::size_t calls_in_a_workload = 40;
/// Closing and opening a store writes its snapshot.
constexpr std::size_t calls_between_restarts = 16;

class Store {
 public:
  explicit Store(unsigned seed) : disk(seed) {
    std::filesystem::create_directory(directory_.path() / ".dibs");
  }

  void open() {
    close();
    engine_ = std::make_unique<Engine>(
        EngineOptions{.root = directory_.path(),
                      .clock = std::make_shared<ManualClock>(start_of_time),
                      .storage_environment = disk.environment()});
  }

  void close() { engine_.reset(); }
  Reply run(Command command) { return run_on(*engine_, std::move(command)).reply; }

  std::string state() {
    std::string text = to_json(run(ListIntents{.limit = limits::page_items}), JsonStyle::whole());
    for (const std::string& plan : model_plans())
      text += to_json(run(GetPlan{plan}), JsonStyle::whole());
    return text;
  }

  SimulatedDisk disk;

 private:
  TempDirectory directory_;
  std::unique_ptr<Engine> engine_;
};

struct Workload {
  std::vector<Command> calls;
  /// Before each call, and after the last.
  std::vector<std::string> states;
};

Workload workload_of(unsigned seed) {
  Dice dice{seed};
  NaiveIntents model{start_of_time};
  NaivePlans plans{model};
  Store store{seed};
  store.open();
  Workload workload{{}, {store.state()}};
  while (workload.calls.size() < calls_in_a_workload) {
    const Command call = dice.one_in(2) ? random_plan_call(dice) : random_intent_call(dice, model);
    if (!plans.run(call)) model.run(call);
    plans.follow_intents();
    store.run(call);
    if (std::string state = store.state(); state != workload.states.back()) {
      workload.calls.push_back(call);
      workload.states.push_back(std::move(state));
    }
  }
  return workload;
}

/// Returns how many calls were acknowledged before the store failed.
std::size_t run_until_failure(Store& store, const Workload& workload) {
  for (std::size_t done = 0; done < workload.calls.size(); ++done) {
    try {
      if (done % calls_between_restarts == 0) store.open();
    } catch (const std::runtime_error&) {
      return done;
    }
    if (std::holds_alternative<Refusal>(store.run(workload.calls[done]))) return done;
  }
  return workload.calls.size();
}

TEST_CASE("whichever write a disk fails at, every acknowledged call survives a power cut",
          "[power]") {
  int cuts = 0;
  for (unsigned seed = 1; seed <= setting("DIBS_TEST_WORKLOADS", 1); ++seed) {
    const Workload workload = workload_of(seed);
    for (const Fault fault :
         {Fault::power_cut, Fault::torn_write, Fault::failed_sync, Fault::full_disk}) {
      bool has_struck = true;
      for (int operation = 0; has_struck; ++operation, ++cuts) {
        CAPTURE(seed, fault, operation);
        Store store{seed * 1000 + operation};
        store.disk.schedule(fault, operation);
        const std::size_t acknowledged = run_until_failure(store, workload);
        store.close();
        has_struck = store.disk.has_struck();
        REQUIRE((has_struck || acknowledged == workload.calls.size()));

        store.disk.reboot();
        store.open();
        const std::string state = store.state();
        // The call that failed may have taken effect, but only as a whole.
        if (acknowledged == workload.calls.size() || state != workload.states[acknowledged + 1])
          REQUIRE(state == workload.states[acknowledged]);
      }
    }
  }
  CHECK(cuts > 400);
  std::printf("%d power cuts\n", cuts);
}

}  // namespace
}  // namespace dibs::test
