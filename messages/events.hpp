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

/// The guard kept an agent from editing a file.
struct EditDenied {
  static constexpr std::string_view event_type = "edit_denied";
  Instant at;
  std::string agent;
  std::string path;
  IntentId holder;
};
BOOST_DESCRIBE_STRUCT(EditDenied, (), (at, agent, path, holder))

/// Events about what ended before some time have been taken out of the log. It carries the counters
/// that they had moved.
struct HistoryPruned {
  static constexpr std::string_view event_type = "history_pruned";
  Instant at;
  Instant before;
  std::uint64_t last_intent_id = 0;
  std::uint64_t last_fence = 0;
  std::uint64_t last_plan_serial = 0;
};
BOOST_DESCRIBE_STRUCT(HistoryPruned, (), (at, before, last_intent_id, last_fence, last_plan_serial))

/// One entry of the journal.
using Event = std::variant<IntentEvent, CallRemembered, SilenceNoted, PlanChanged, PlanDeleted,
                           ChangeEvent, EditDenied, HistoryPruned>;

}  // namespace dibs
