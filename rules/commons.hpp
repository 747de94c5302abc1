#pragma once

#include <atomic>

#include "rules/open_changes.hpp"
#include "rules/plan_homes.hpp"
#include "rules/remembered_calls.hpp"
#include "rules/roster.hpp"

namespace dibs::rules {

/// The little that all environments share.
struct Commons {
  Roster roster;
  RememberedCalls remembered;
  PlanHomes plan_homes;
  OpenChanges open_changes;
  std::atomic<std::uint64_t> last_intent_id = 0;
  std::atomic<std::uint64_t> last_fence = 0;
  std::atomic<std::uint64_t> last_plan_serial = 0;
};

}  // namespace dibs::rules
