#pragma once

#include "bench/embedded.hpp"

namespace dibs::bench {

/// Agents take and complete tasks of three files each, from a plan too large to run out.
Figures drain_plan(const Scratch& scratch, const Load& load);

/// The same from a Redis sorted set: one script pops a task and locks its files, one completes it.
Figures drain_redis_queue(const Scratch& scratch, const Load& load);

}  // namespace dibs::bench
