#pragma once

#include "messages/intents/values.hpp"

namespace dibs {

struct Waiter : Intent {
  /// One of the intents that block it: the waiter just ahead, or else a holder.
  IntentId waits_for;
  std::string waits_for_agent;
};
BOOST_DESCRIBE_STRUCT(Waiter, (Intent), (waits_for, waits_for_agent))

/// The oldest of each list, and how many there are in all.
struct Status {
  std::size_t active = 0;
  std::size_t queued = 0;
  std::vector<Intent> holders;
  std::vector<Waiter> waiters;
};
BOOST_DESCRIBE_STRUCT(Status, (), (active, queued, holders, waiters))

/// A look at all that is going on. Unlike a call that names an intent, it picks nothing up.
struct GetStatus {
  using Reply = Status;
  /// All, if left out.
  std::optional<std::string> environment_id;
};

}  // namespace dibs
