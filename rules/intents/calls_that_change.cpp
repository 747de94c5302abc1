#include <algorithm>

#include "rules/intents/calls.hpp"
#include "rules/intents/lifecycle.hpp"
#include "rules/intents/report.hpp"
#include "rules/intents/wording.hpp"
#include "rules/visitors.hpp"

namespace dibs::rules {
namespace {

constexpr std::size_t earlier_files_kept = 16;
constexpr std::size_t deletions_kept = 1024;

bool all_true(const std::vector<bool>& flags) {
  return std::find(flags.begin(), flags.end(), false) == flags.end();
}

std::shared_ptr<IntentRecord> updated(const IntentRecord& before, UpdateIntent& call, Instant now) {
  auto intent = std::make_shared<IntentRecord>(before);
  if (call.files) intent->files = std::move(*call.files);
  if (before.status == IntentStatus::active && intent->files != before.files) {
    auto& earlier = intent->earlier_files;
    if (earlier.size() == earlier_files_kept) earlier.erase(earlier.begin());
    earlier.push_back({before.files, now});
  }
  if (call.description) intent->description = std::move(*call.description);
  if (call.estimated_duration) intent->estimated_duration = call.estimated_duration;
  intent->priority = call.priority.value_or(before.priority);
  intent->auto_expire = call.auto_expire.value_or(before.auto_expire);
  intent->max_auto_expire_minutes =
      call.max_auto_expire_minutes.value_or(before.max_auto_expire_minutes);
  if (call.auto_expire || call.max_auto_expire_minutes)
    intent->expires_at = expiry_from(*intent, now);
  intent->updated_at = now;
  intent->awaits_pickup = before.awaits_pickup && call.updated_by;
  return intent;
}

}  // namespace

std::shared_ptr<IntentRecord> new_intent(CreateIntent call, const Caller& caller, Identity identity,
                                         Instant now) {
  auto intent = std::make_shared<IntentRecord>();
  intent->environment_id = std::move(call.environment_id);
  intent->files = std::move(call.files);
  intent->description = std::move(call.description);
  intent->claimed_by = std::move(call.claimed_by);
  intent->claimed_by_name = std::move(call.claimed_by_name);
  intent->estimated_duration = call.estimated_duration;
  intent->priority = call.priority;
  intent->auto_expire = call.auto_expire;
  intent->max_auto_expire_minutes = call.max_auto_expire_minutes;
  intent->created_at = intent->updated_at = now;
  intent->expires_at = expiry_from(*intent, now);
  intent->session = caller.session;
  intent->worktree_key = caller.worktree_key;
  intent->checkout = caller.checkout;
  intent->identity = identity;
  return intent;
}

Problem IntentCalls::check_name(const std::string& agent, const Caller& caller) const {
  if (!caller.may_act_as(agent)) return beyond_token(agent);
  const Owner* owner = ledger_.find_owner(agent);
  if (owner == nullptr || owner->identity.is(caller.identity)) return {};
  for (const auto& [session, intents] : owner->sessions) {
    if (session != caller.session && commons_.roster.is_connected(session))
      return name_in_use(agent);
  }
  return {};
}

const LiveIntent* IntentCalls::find_queued_twin(const CreateIntent& call,
                                                const Owner* owner) const {
  if (owner == nullptr || call.on_conflict != OnConflict::queue) return nullptr;
  const LiveIntent* oldest = nullptr;
  for (const IntentId id : owner->queued) {
    const LiveIntent* queued = ledger_.find(id);
    const Files& files = queued->record->files;
    if (files.size() == call.files.size() && queued->record->claimed_by == call.claimed_by &&
        (oldest == nullptr || id < oldest->record->id) &&
        all_true(entries_among(call.files, files))) {
      oldest = queued;
    }
  }
  return oldest;
}

Async<MaybeReply> IntentCalls::decide(CreateIntent& call, const RequestRef& request) {
  if (auto problem = check_name(call.claimed_by, request->caller)) co_return std::move(*problem);
  const Claimant claimant = ledger_.claimant(call.claimed_by, request->caller);
  if (const LiveIntent* twin = find_queued_twin(call, claimant.owner)) {
    IntentReply reply = co_await describe(*twin);
    co_await report_deadlock(reply);
    co_return std::move(reply);
  }

  Footprint footprint = footprint_of(call.files);
  const Probe probe{&footprint, rank_of(turn_.now, call.priority, unborn), claimant.owner,
                    claimant.origin};
  const Findings findings = co_await queue_.survey(probe);
  if (findings.is_blocked() && call.on_conflict == OnConflict::fail) {
    co_return files_are_taken(overlap_of(ledger_, commons_.roster, call.files, findings, turn_.now),
                              "Do not edit. Work on something else, or claim again with onConflict "
                              "queue (dibs claim --wait).");
  }

  const std::size_t events_before = turn_.decision.events.size();
  const LiveIntent& live = queue_.admit(
      new_intent(std::move(call), request->caller, claimant.origin.identity, turn_.now),
      std::move(footprint), findings);
  if (queue_.has_work_due()) co_await queue_.settle(live.record->id);

  const bool is_only_change = turn_.decision.events.size() == events_before + 1;
  // Its own paths are new since the survey, but hold nobody else.
  IntentReply reply = co_await describe(live, is_only_change ? &findings : nullptr);
  if (!live.is_active()) co_await report_deadlock(reply);
  co_return std::move(reply);
}

Async<bool> IntentCalls::meets_own_holders(const LiveIntent& intent) const {
  const Probe as_a_stranger{
      &intent.footprint, intent.rank(), nullptr, {.worktree_key = intent.record->worktree_key}};
  const Findings findings = co_await queue_.survey(as_a_stranger);
  co_return intent.is_active() && std::ranges::any_of(findings.hits, [&](const Hit& hit) {
    return hit.is_blocking && hit.is_held && hit.rank.id != intent.record->id;
  });
}

Async<MaybeReply> IntentCalls::decide(UpdateIntent& call, const RequestRef& request) {
  MaybeReply otherwise;
  const IntentRef before = find(call.id, request, otherwise);
  if (!before) co_return otherwise;
  if (!request->caller.may_act_as(before->claimed_by)) co_return beyond_token(before->claimed_by);
  if (!is_live(before->status)) co_return not_in_state_to("update", *before);

  const LiveIntent& live = *ledger_.find(call.id);
  const bool names_files = call.files.has_value();
  const auto after = updated(*before, call, turn_.now);
  if (request->inner != nullptr && request->inner->heir) {
    after->claimed_by = *request->inner->heir;
    after->session = request->caller.session;
    after->identity = request->caller.identity;
    if (auto problem = check_name(after->claimed_by, request->caller))
      co_return std::move(*problem);
    const bool would_clash = co_await meets_own_holders(live);
    if (would_clash && after->claimed_by != before->claimed_by) {
      co_return Refusal{
          Code::conflict,
          "Its owner holds some of its files through another intent too. Find that one with "
          "file_intent_get_by_agent, and cancel it first."};
    }
    commons_.roster.heard_from(after->claimed_by, after->session, turn_.now);
  }
  if (live.is_active() && names_files) {
    const Footprint footprint = footprint_of(after->files);
    const Probe probe{&footprint, rank_of(*after), live.owner, origin_of(*after),
                      entries_among(after->files, before->files)};
    const Findings findings = co_await queue_.survey(probe);
    if (findings.is_blocked()) {
      co_return files_are_taken(
          overlap_of(ledger_, commons_.roster, after->files, findings, turn_.now),
          "The intent keeps the files that it had. Queue for the others with file_intent_create.");
    }
    queue_.expire_yielding(findings);
    if (!all_true(probe.held)) after->fence = ++commons_.last_fence;
  }

  queue_.record(IntentUpdated{after, call.updated_by});
  if (!live.is_active()) {
    const Probe probe = probe_of(live);
    const Findings findings = co_await queue_.survey(probe);
    queue_.expire_yielding(findings);
    queue_.join(live, findings);
  }
  co_await queue_.settle(call.updated_by ? IntentId{} : call.id);
  IntentReply reply = co_await describe(live);
  if (!live.is_active()) co_await report_deadlock(reply);
  co_return std::move(reply);
}

Async<MaybeReply> IntentCalls::close(IntentId id, IntentStatus ending, const std::string& by,
                                     bool force, const RequestRef& request) {
  MaybeReply otherwise;
  const IntentRef intent = find(id, request, otherwise);
  if (!intent) co_return otherwise;
  if (intent->status == ending && intent->closed_by == by) co_return IntentReply{*intent};

  const bool completes = ending == IntentStatus::completed;
  if (completes ? intent->status != IntentStatus::active : !is_live(intent->status)) {
    co_return not_in_state_to(completes ? "complete" : "cancel", *intent);
  }
  const bool is_own = by == intent->claimed_by || request->caller.identity.is(intent->identity);
  if (!is_own && !force && commons_.roster.gone_at(intent->claimed_by) > turn_.now) {
    co_return not_the_owner(*intent);
  }
  const IntentRef closed = queue_.record(IntentClosed{id, turn_.now, ending, by});
  co_return IntentReply{*closed};
}

Async<MaybeReply> IntentCalls::decide(const DeleteIntent& call, const RequestRef& request) {
  MaybeReply otherwise;
  const IntentRef intent = find(call.id, request, otherwise);
  if (!intent) co_return otherwise;
  if (!request->caller.may_act_as(intent->claimed_by)) co_return beyond_token(intent->claimed_by);
  deleted_.push_back(call.id);
  if (deleted_.size() > deletions_kept) deleted_.pop_front();
  queue_.record(IntentDeleted{call.id, turn_.now});
  co_return DeletedIntent{call.id};
}

}  // namespace dibs::rules
