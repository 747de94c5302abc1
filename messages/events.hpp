#pragma once

#include "messages/caller.hpp"
#include "messages/changes/events.hpp"
#include "messages/intents/events.hpp"
#include "messages/plans/events.hpp"

namespace dibs {

/// What a call changed: a repeat of the call gets this, in its present state.
struct Subject {
  std::optional<IntentId> intent;
  std::optional<std::string> plan_id;
  std::optional<std::string> task_id;
  std::optional<MemoryId> memory;
};
BOOST_DESCRIBE_STRUCT(Subject, (), (intent, plan_id, task_id, memory))

/// A call that its sender may repeat has changed something.
struct CallRemembered {
  static constexpr std::string_view event_type = "call_remembered";
  RetryKey key;
  Instant at;
  Subject subject;
};
BOOST_DESCRIBE_STRUCT(CallRemembered, (), (key, at, subject))

struct LastCall {
  std::string agent;
  Instant at;
};
BOOST_DESCRIBE_STRUCT(LastCall, (), (agent, at))

/// When the owners that have no connection were last heard from, written on stopping so that their
/// silence goes on counting. A start withdraws it: after a crash, nobody can tell who has called.
struct SilenceNoted {
  static constexpr std::string_view event_type = "silence_noted";
  Instant at;
  std::vector<LastCall> last_calls;
};
BOOST_DESCRIBE_STRUCT(SilenceNoted, (), (at, last_calls))

/// One entry of the journal.
using Event =
    std::variant<IntentEvent, CallRemembered, SilenceNoted, PlanChanged, PlanDeleted, ChangeEvent>;

}  // namespace dibs
