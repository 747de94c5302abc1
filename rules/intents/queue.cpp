#include "rules/intents/queue.hpp"

#include "rules/intents/lifecycle.hpp"
#include "rules/intents/report.hpp"
#include "rules/intents/wording.hpp"

namespace dibs::rules {

Queue::Queue(PathHost& host, Commons& commons, Turn& turn)
    : commons_(commons),
      turn_(turn),
      ledger_(host, commons.roster),
      pickups_(commons.roster),
      has_lapsed_([this](IntentId id) { return pickups_.has_lapsed(id, turn_.now); }) {}

void Queue::restore(const IntentRef& intent) {
  ledger_.apply(IntentCreated{intent}, turn_.now);
  commons_.roster.restore(intent->claimed_by, intent->session, turn_.now);
  if (intent->status == IntentStatus::queued) unsettle(intent->id);
  if (intent->awaits_pickup) pickups_.add(*intent, turn_.now);
}

IntentRef Queue::record(IntentEvent event, Footprint footprint) {
  const IntentId id = subject_of(event);
  if (const LiveIntent* before = ledger_.find(id)) before_change(*before, event);

  IntentRef after = ledger_.apply(event, turn_.now, std::move(footprint));
  if (const LiveIntent* live = ledger_.find(id)) after_change(*live);
  if (waits_.has_any(id) && (!after || after->status != IntentStatus::queued)) {
    departures_.push_back({id, after});
  }
  has_changed_ = true;
  turn_.decision.events.emplace_back(std::move(event));
  return after;
}

const LiveIntent& Queue::admit(const std::shared_ptr<IntentRecord>& intent, Footprint footprint,
                               const Findings& findings) {
  expire_yielding(findings);
  intent->id = {++commons_.last_intent_id};
  if (!findings.is_blocked()) {
    intent->status = IntentStatus::active;
    intent->granted_at = turn_.now;
    intent->fence = ++commons_.last_fence;
  } else {
    intent->contested = contested_paths(ledger_, intent->files, findings);
  }
  record(IntentCreated{intent}, std::move(footprint));
  const LiveIntent& live = *ledger_.find(intent->id);
  if (findings.is_blocked()) join(live, findings);
  return live;
}

void Queue::before_change(const LiveIntent& intent, const IntentEvent& event) {
  const IntentRecord& record = *intent.record;
  pickups_.remove(record.id);
  if (!intent.is_active()) {
    unwatch(record.id);
    unsettled_.erase(intent.rank());
  }

  // A blocker that is granted or picked up still blocks.
  const bool still_blocks =
      std::holds_alternative<IntentGranted>(event) || std::holds_alternative<IntentPickedUp>(event);
  for (auto it = watchers_.lower_bound({record.id, {}});
       !still_blocks && it != watchers_.end() && it->first == record.id;) {
    unsettle((it++)->second);
  }

  const auto* closed = std::get_if<IntentClosed>(&event);
  if (record.task && ends_intent(event) &&
      (closed == nullptr || closed->status != IntentStatus::completed)) {
    lost_task_intents_.push_back(intent.record);
  }
  // A change that has expired can still be recovered.
  if (ends_intent(event) && (closed == nullptr || closed->status != IntentStatus::expired))
    commons_.open_changes.remove(record.id);
  if (ends_intent(event)) commons_.roster.retract(record.claimed_by, record.id);
  if (auto notice = notice_of(record, event, commons_.open_changes.contains(record.id))) {
    commons_.roster.notify(record.claimed_by, std::move(*notice));
  }
}

void Queue::after_change(const LiveIntent& intent) {
  if (intent.record->awaits_pickup) pickups_.add(*intent.record, turn_.now);
  if (intent.is_active()) unsettle_those_who_may_pass(*intent.owner);
}

Async<Findings> Queue::survey(const Probe& probe) const {
  return find_blockers(ledger_, probe, limits::overlaps_listed + 1, has_lapsed_);
}

void Queue::expire_yielding(const Findings& findings) {
  for (const IntentId id : findings.yielding) expire(id, turn_.now, ExpiryReason::not_picked_up);
}

void Queue::join(const LiveIntent& waiter, const Findings& findings) {
  if (!findings.is_blocked()) return unsettle(waiter.record->id);
  watch(waiter, findings);
  HashSet<const Owner*> owners;
  for (const Hit& hit : findings.hits) {
    if (!hit.is_blocking || !hit.is_held) break;
    const LiveIntent& holder = *ledger_.find(hit.rank.id);
    pickups_.reschedule(hit.rank.id);
    commons_.roster.notify(holder.record->claimed_by, waited_for(*holder.record, *waiter.record));
    if (!holder.owner->queued.empty() && owners.insert(holder.owner).second) {
      unsettle_those_who_may_pass(*holder.owner);
    }
  }
}

void Queue::watch(const LiveIntent& waiter, const Findings& findings) {
  // The last blocker is the one likely to stay longest: the waiter just ahead, if there is one.
  const auto last = std::ranges::partition_point(findings.hits, &Hit::is_blocking) - 1;
  blocker_of_[waiter.record->id] = last->rank.id;
  watchers_.emplace(last->rank.id, waiter.record->id);
}

void Queue::unwatch(IntentId waiter) {
  if (const IntentId* blocker = find_in(blocker_of_, waiter)) watchers_.erase({*blocker, waiter});
  blocker_of_.erase(waiter);
}

void Queue::unsettle(IntentId waiter) {
  unwatch(waiter);
  unsettled_.insert(ledger_.find(waiter)->rank());
}

void Queue::unsettle_those_who_may_pass(const Owner& owner) {
  for (const IntentId waiter : owner.queued) {
    const IntentId* blocker = find_in(blocker_of_, waiter);
    if (blocker != nullptr && !ledger_.find(*blocker)->is_active()) unsettle(waiter);
  }
}

void Queue::expire(IntentId id, Instant at, ExpiryReason reason) {
  record(IntentClosed{id, at, IntentStatus::expired, std::nullopt, reason});
}

Async<> Queue::catch_up() {
  const std::vector<IntentRef> due = co_await ledger_.wake_due(turn_.now);
  for (const IntentRef& intent : due) {
    expire(intent->id, intent->expires_at.value_or(turn_.now), ExpiryReason::timed_out);
  }
  co_await settle();
}

Async<> Queue::settle(IntentId attended) {
  for (;;) {
    if (const auto lapsed = pickups_.take_newly_lapsed(turn_.now)) {
      const bool is_in_the_way = co_await has_waiters_behind(ledger_, *ledger_.find(*lapsed));
      if (is_in_the_way) expire(*lapsed, turn_.now, ExpiryReason::not_picked_up);
      continue;
    }
    if (unsettled_.empty()) co_return;

    const IntentId id = unsettled_.extract(unsettled_.begin()).value().id;
    const LiveIntent& waiter = *ledger_.find(id);
    const Probe probe = probe_of(waiter);
    const Findings findings = co_await find_blockers(ledger_, probe, 1, has_lapsed_);
    expire_yielding(findings);
    if (findings.is_blocked()) {
      watch(waiter, findings);
    } else {
      const bool is_awaited =
          id == attended || waits_.first_listening(id, waiter.record->claimed_by) != nullptr;
      record(IntentGranted{id, turn_.now, ++commons_.last_fence, is_awaited});
    }
  }
}

Instant Queue::next_deadline() const {
  return std::min({ledger_.next_alarm(), pickups_.next_check(), waits_.next_deadline()});
}

}  // namespace dibs::rules
