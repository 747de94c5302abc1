#pragma once

#include "rules/intents/ledger.hpp"

namespace dibs::rules {

struct Deadlock {
  /// The queued intents that wait for each other, by rank. Empty if there is no loop.
  std::vector<IntentId> waiters;
  /// The held intent to give up: of those that close a loop, the one of the worst-ranked waiter's
  /// agent, or else the worst-ranked.
  IntentId give_up;
};

/// The loops of waiting that lead back to the queued intent `start`.
Async<Deadlock> find_deadlock(const Ledger& ledger, const LiveIntent& start);

/// The waiters of every loop.
Async<std::vector<std::vector<IntentId>>> find_deadlocks(const Ledger& ledger);

}  // namespace dibs::rules
