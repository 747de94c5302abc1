#pragma once

#include "bench/workload.hpp"

namespace dibs::bench {

/// Simulated minutes for 16 agents to finish one seeded plan.
struct Makespan {
  /// The largest of the critical path, the work for each agent, and the work on the busiest file.
  double lower_bound = 0;
  /// With `claim_next`, on the real engine.
  double dibs = 0;
  /// Each agent takes the first ready task, and then waits for its files.
  double first_ready = 0;
};

Makespan simulate_plan(const Scratch& scratch, unsigned seed, std::size_t files);

}  // namespace dibs::bench
