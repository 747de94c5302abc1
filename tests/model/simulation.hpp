#pragma once

#include "tests/model/lockstep.hpp"
#include "tests/model/scheduler.hpp"
#include "tests/support/simulated_disk.hpp"

namespace dibs::test {

/// Built before the engine that runs on it.
struct SimulatedMachine {
  explicit SimulatedMachine(unsigned seed) : scheduler(seed), disk(seed) {}

  Scheduler scheduler;
  SimulatedDisk disk;
};

/// One life of an engine, all of which follows from the seed: bursts of calls whose messages
/// interleave, waits, controlled changes, clock jumps, restarts and power cuts. The naive model
/// takes the calls in the order in which they were answered.
class Simulation : SimulatedMachine, Lockstep {
 public:
  struct Counts {
    std::uint64_t commands = 0;
    std::uint64_t power_cuts = 0;
    std::uint64_t waits = 0;
    std::uint64_t changes = 0;
    /// Of every reply, in order.
    std::size_t digest = 0;
  };

  Simulation(unsigned seed, Counts& counts);

  void live();

 private:
  void burst();
  Command next_command();
  /// A queued intent whose owner now waits for it, if the dice want one.
  std::optional<IntentId> choose_waiter();
  void cut_power();
  void advance_a_change();

  Counts& counts_;
  /// Environments decide side by side, so the order of replies tells the order of calls only within
  /// one.
  bool has_two_environments_;
  bool has_changes_;
  std::map<std::string, IntentId> change_of_;
};

}  // namespace dibs::test
