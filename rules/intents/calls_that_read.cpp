#include "rules/intents/calls.hpp"
#include "rules/intents/deadlock.hpp"
#include "rules/intents/report.hpp"
#include "rules/intents/wording.hpp"

namespace dibs::rules {

IntentRef IntentCalls::find(IntentId id, const RequestRef& request, MaybeReply& otherwise) {
  if (const LiveIntent* live = ledger_.find(id)) return live->record;
  const auto& archived = request->archived;
  if (!id || (archived && (!archived->intent || std::ranges::count(deleted_, id) > 0))) {
    otherwise = intent_not_found();
    return nullptr;
  }
  // A record that was live when it was read has ended since.
  if (archived && !is_live(archived->intent->status)) return archived->intent;
  request->archived = {id};
  turn_.decision.lookups.push_back(request);
  return nullptr;
}

void IntentCalls::pick_up(IntentId id, const Caller& caller) {
  const LiveIntent* live = ledger_.find(id);
  if (live != nullptr && live->record->awaits_pickup && caller.may_act_as(live->record->claimed_by))
    queue_.record(IntentPickedUp{id, turn_.now});
}

Async<IntentReply> IntentCalls::describe(const LiveIntent& intent, const Findings* known) const {
  Findings fresh;
  if (known == nullptr) {
    const Probe probe = probe_of(intent);
    fresh = co_await queue_.survey(probe);
  }
  const IntentRecord& record = *intent.record;
  Overlap overlap = overlap_of(ledger_, commons_.roster, record.files,
                               known == nullptr ? fresh : *known, turn_.now);
  overlap.can_proceed = intent.is_active();
  overlap.message = message_for_live(record, overlap, commons_.open_changes.contains(record.id));
  co_return IntentReply{present(record, commons_.roster, turn_.now), std::move(overlap)};
}

Async<IntentReply> IntentCalls::describe_now(IntentRef intent) {
  const LiveIntent* live = ledger_.find(intent->id);
  if (live == nullptr) co_return IntentReply{*intent};
  co_return co_await describe(*live);
}

Async<> IntentCalls::report_deadlock(IntentReply& reply) {
  const Deadlock deadlock = co_await find_deadlock(ledger_, *ledger_.find(reply.id));
  if (deadlock.waiters.empty() || !reply.overlap) co_return;
  reply.deadlock = deadlock.waiters;
  reply.overlap->message = message_for_deadlock(reply, *ledger_.find(deadlock.give_up)->record);
  deadlocked_.push_back(deadlock.waiters.back());
}

Async<MaybeReply> IntentCalls::decide(const GetIntent& call, const RequestRef& request) {
  MaybeReply otherwise;
  const IntentRef intent = find(call.id, request, otherwise);
  if (!intent) co_return otherwise;
  pick_up(call.id, request->caller);
  IntentReply reply = co_await describe_now(intent);
  co_return std::move(reply);
}

Async<MaybeReply> IntentCalls::decide(const WaitForIntent& call, const RequestRef& request) {
  const LiveIntent* live = ledger_.find(call.id);
  if (live == nullptr || live->is_active()) {
    const GetIntent get{call.id};
    co_return co_await decide(get, request);
  }
  queue_.waits().park(call.id, request, turn_.now + from_seconds(call.timeout_seconds));
  const Deadlock deadlock = co_await find_deadlock(ledger_, *live);
  if (!deadlock.waiters.empty()) deadlocked_.push_back(deadlock.waiters.back());
  co_return std::nullopt;
}

Async<> IntentCalls::answer_waits(Instant until) {
  auto& waits = queue_.waits();
  auto& answers = turn_.decision.answers;
  // The last word on an intent counts: it may have been granted and expired in one turn.
  for (auto departures = queue_.take_departures(); !departures.empty(); departures.pop_back()) {
    const Archived* left = &departures.back();
    while (RequestRef request = waits.take_first(left->id)) {
      Reply reply = intent_not_found();
      if (left->intent) reply = co_await describe_now(left->intent);
      answers.emplace_back(std::move(request), std::move(reply));
    }
  }

  for (;;) {
    RequestRef request = waits.take_due(until);
    while (!request && !deadlocked_.empty()) {
      request = waits.take_first(deadlocked_.back());
      if (!request) deadlocked_.pop_back();
    }
    if (!request) co_return;
    IntentReply reply =
        co_await describe(*ledger_.find(std::get<WaitForIntent>(request->command).id));
    co_await report_deadlock(reply);
    answers.emplace_back(std::move(request), std::move(reply));
  }
}

Async<MaybeReply> IntentCalls::decide(const CheckOverlap& call, const RequestRef& request) {
  const Footprint footprint = footprint_of(call.files);
  const Claimant claimant = ledger_.claimant(call.claimed_by.value_or(""), request->caller);
  Probe probe{&footprint, rank_of(turn_.now, call.priority.value_or(Intent{}.priority), unborn),
              claimant.owner, claimant.origin};
  if (const LiveIntent* own = ledger_.find(call.exclude_intent_id.value_or(IntentId{}))) {
    pick_up(own->record->id, request->caller);
    const Intent& intent = *own->record;
    probe.rank = rank_of(intent.created_at, call.priority.value_or(intent.priority), intent.id);
    probe.owner = own->owner;
    probe.origin = origin_of(*own->record);
    if (own->is_active()) probe.held = entries_among(call.files, intent.files);
  }
  const Findings findings = co_await queue_.survey(probe);
  Overlap overlap = overlap_of(ledger_, commons_.roster, call.files, findings, turn_.now);
  overlap.message = message_for_check(overlap);
  co_return std::move(overlap);
}

Async<MaybeReply> IntentCalls::decide(const GetBlocked& call, const RequestRef& request) {
  MaybeReply otherwise;
  if (!find(call.id, request, otherwise)) co_return otherwise;
  std::vector<Rank> waiters;
  if (const LiveIntent* live = ledger_.find(call.id))
    waiters = co_await find_blocked(ledger_, *live);
  auto page = page_of_waiters(ledger_, commons_.roster, waiters, call, turn_.now);
  if (!page) co_return page.refusal();
  pick_up(call.id, request->caller);
  co_return std::move(*page);
}

Async<MaybeReply> IntentCalls::decide(const GetHeldFiles& call, const RequestRef& /*request*/) {
  co_return page_of_held_files(ledger_, call);
}

}  // namespace dibs::rules
