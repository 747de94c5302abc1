#pragma once

#include "rules/commons.hpp"
#include "rules/intents/blocking.hpp"
#include "rules/intents/pickups.hpp"
#include "rules/parked.hpp"

namespace dibs::rules {

/// Moves one environment's queue: records events, grants what nothing blocks, and expires what is
/// due. Each waiter watches one of its blockers and is looked at again only when that one changes
/// or its own agent may have gained the right to pass, so a hand-over costs the same in any queue.
class Queue {
 public:
  Queue(PathHost& host, Commons& commons, Turn& turn);

  [[nodiscard]] const Ledger& ledger() const { return ledger_; }

  /// Takes back a stored intent. The next `catch_up` looks at it.
  void restore(const IntentRef& intent);

  /// Applies the event and adds it to the turn's decision. Returns the intent as it is afterwards.
  IntentRef record(IntentEvent event, Footprint footprint = {});

  /// Gives a new intent its id and records it: as active unless `findings`, its survey, blocks it.
  const LiveIntent& admit(const std::shared_ptr<IntentRecord>& intent, Footprint footprint,
                          const Findings& findings);

  /// Finds what is in a probe's way, and enough of the rest for an overlap report.
  Async<Findings> survey(const Probe& probe) const;

  /// Expires the lapsed grants that a request which is about to take effect has met.
  void expire_yielding(const Findings& findings);

  /// Takes note of what a new or changed waiter has found in its way.
  void join(const LiveIntent& waiter, const Findings& findings);

  /// Expires all that fell due, and then settles.
  Async<> catch_up();

  /// Grants the best-ranked waiter that nothing blocks, until there is none. The call being
  /// decided names `attended`, and so picks up a grant of it.
  Async<> settle(IntentId attended = {});

  /// The blocker that a waiter watches; no id for an intent that is not waiting.
  [[nodiscard]] IntentId blocker_of(IntentId waiter) const {
    const IntentId* blocker = find_in(blocker_of_, waiter);
    return blocker == nullptr ? IntentId{} : *blocker;
  }

  void notice_closed_connection() { pickups_.reschedule(); }
  [[nodiscard]] Instant next_deadline() const;
  [[nodiscard]] bool has_work_due() const {
    return !unsettled_.empty() ||
           std::min(ledger_.next_alarm(), pickups_.next_check()) <= turn_.now;
  }

  /// The `file_intent_wait` calls in progress.
  Parked<IntentId>& waits() { return waits_; }

  /// The intents that have left the queue with a call waiting on them, as they were on leaving.
  /// A deleted one has no record.
  std::vector<Archived> take_departures() { return std::exchange(departures_, {}); }

  /// Tasks' intents that have ended in any way but by being completed, as they were before.
  std::vector<IntentRef> take_lost_task_intents() { return std::exchange(lost_task_intents_, {}); }
  [[nodiscard]] bool has_lost_task_intents() const { return !lost_task_intents_.empty(); }

  /// Whether an intent has changed since the last call, so that some file may be free.
  bool take_has_changed() { return std::exchange(has_changed_, false); }

 private:
  void before_change(const LiveIntent& intent, const IntentEvent& event);
  void after_change(const LiveIntent& intent);
  void watch(const LiveIntent& waiter, const Findings& findings);
  void unwatch(IntentId waiter);
  void unsettle(IntentId waiter);
  void unsettle_those_who_may_pass(const Owner& owner);
  void expire(IntentId id, Instant at, ExpiryReason reason);

  Commons& commons_;
  Turn& turn_;
  Ledger ledger_;
  Pickups pickups_;
  Yields has_lapsed_;
  /// Waiters that may have no blocker left.
  std::set<Rank> unsettled_;
  HashMap<IntentId, IntentId> blocker_of_;
  /// Pairs of a blocker and a waiter that watches it.
  std::set<std::pair<IntentId, IntentId>> watchers_;
  Parked<IntentId> waits_;
  std::vector<Archived> departures_;
  std::vector<IntentRef> lost_task_intents_;
  bool has_changed_ = false;
};

}  // namespace dibs::rules
