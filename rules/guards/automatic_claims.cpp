#include "rules/guards/automatic_claims.hpp"

#include "rules/guards/wording.hpp"
#include "rules/intents/calls.hpp"
#include "rules/intents/report.hpp"

namespace dibs::rules {
namespace {

/// An edit prolongs all its agent's claims, but none more often than this.
constexpr std::chrono::seconds prolonging_pause{15};

}  // namespace

Async<Findings> AutomaticClaims::survey(Target& target) const {
  const Footprint footprint = footprint_of({{target.path}});
  // Nobody's, and ahead of every waiter: so just the holders block it, and all of them.
  const Probe probe{&footprint, {Instant::min(), {}}};
  Findings findings = co_await queue_.survey(probe);
  for (const Hit& hit : findings.hits) {
    if (hit.is_blocking) target.holders.push_back(ledger_.find(hit.rank.id)->record);
  }
  co_return findings;
}

Async<> AutomaticClaims::find_holders(std::vector<Target>& targets) {
  for (Target& target : targets) co_await survey(target);
}

Async<> AutomaticClaims::find_in_the_way(const Editor& editor, std::uint64_t worktree_key,
                                         std::vector<IntentRef>& found) const {
  for (const auto& [id, intent] : ledger_.intents()) {
    if (intent->is_active() &&
        bearing_of(*intent->record, editor, worktree_key) == Bearing::in_the_way)
      found.push_back(intent->record);
  }
  co_return;
}

Async<> AutomaticClaims::edit(const Editor& editor, std::vector<Target>& targets, Ruling& ruling) {
  // An edit shows that its agent has learned of its grants.
  if (const Owner* owner = ledger_.find_owner(editor.identity)) {
    for (const IntentId id : std::vector(owner->active.begin(), owner->active.end())) {
      const IntentRef intent = ledger_.find(id)->record;
      commons_.roster.heard_from(intent->claimed_by, intent->session, turn_.now);
      if (intent->awaits_pickup) queue_.record(IntentPickedUp{id, turn_.now});
    }
  }
  for (Target& target : targets) {
    const Findings findings = co_await survey(target);
    queue_.expire_yielding(findings);
  }
  std::erase_if(
      targets, [&](const Target& target) { return target.first(Bearing::own, editor) != nullptr; });

  if (std::ranges::any_of(targets, [&](const Target& target) {
        return target.first(Bearing::in_the_way, editor) != nullptr;
      })) {
    co_await deny(editor, targets, ruling);
    targets.clear();
  } else {
    prolong(editor);
  }
  for (const Target& target : targets) {
    claim(editor, target);
    if (const IntentRef other = target.first(Bearing::elsewhere, editor))
      ruling.notes.push_back(changing_elsewhere(target.path, *other));
  }
  for (Notice& notice : take_notices(editor.identity))
    ruling.notes.push_back(std::move(notice.message));
}

Async<> AutomaticClaims::deny(const Editor& editor, const std::vector<Target>& targets,
                              Ruling& ruling) {
  erase_if(wanted_, [&](IntentId id) { return ledger_.find(id) == nullptr; });
  std::vector<HeldPath> held;
  for (const Target& target : targets) {
    for (const IntentRef& holder : target.holders) {
      if (bearing_of(*holder, editor, target.worktree_key) != Bearing::in_the_way) continue;
      held.push_back({target.path, present(*holder, commons_.roster, turn_.now)});
      turn_.decision.events.emplace_back(
          EditDenied{turn_.now, editor.name, target.path, holder->id});
      if (holder->is_automatic) wanted_.insert(holder->id);
    }
  }
  for (const HeldPath& file : held) {
    const LiveIntent* holder = ledger_.find(file.holder.id);
    if (holder != nullptr && is_waiting(*holder->owner)) co_await give_way(holder->owner->identity);
  }
  co_await give_way(editor.identity);
  ruling.denial = edit_denied(held);
}

bool AutomaticClaims::is_waiting(const Owner& owner) const {
  return std::ranges::any_of(owner.queued, [&](IntentId id) { return queue_.waits().has_any(id); });
}

void AutomaticClaims::claim(const Editor& editor, const Target& target) {
  const Caller caller{.worktree_key = target.worktree_key, .checkout = target.checkout};
  const auto intent = new_intent({.files = {{target.path}},
                                  .description = "Editing it in this turn",
                                  .claimed_by = editor.name,
                                  .auto_expire = true,
                                  .max_auto_expire_minutes = lifetime.count()},
                                 caller, editor.identity, turn_.now);
  intent->is_automatic = true;
  queue_.admit(intent, {}, {});
}

void AutomaticClaims::prolong(const Editor& editor) {
  for (const IntentRef& claim : claims_of(editor.identity)) {
    if (turn_.now < claim->updated_at + prolonging_pause) continue;
    const auto prolonged = std::make_shared<IntentRecord>(*claim);
    prolonged->updated_at = turn_.now;
    prolonged->expires_at = turn_.now + lifetime;
    queue_.record(IntentUpdated{prolonged});
  }
}

std::vector<IntentRef> AutomaticClaims::claims_of(Identity agent) const {
  std::vector<IntentRef> claims;
  const Owner* owner = ledger_.find_owner(agent);
  if (owner == nullptr) return claims;
  for (const IntentId id : owner->active) {
    if (const IntentRef& intent = ledger_.find(id)->record; intent->is_automatic)
      claims.push_back(intent);
  }
  std::ranges::sort(claims, {}, [](const IntentRef& claim) { return claim->id; });
  return claims;
}

void AutomaticClaims::complete(const IntentRecord& claim) {
  queue_.record(IntentClosed{claim.id, turn_.now, IntentStatus::completed, claim.claimed_by});
}

Async<> AutomaticClaims::end(Identity agent, bool with_sub_agents) {
  std::vector<Identity> agents{agent};
  for (const auto& [self, owner] : ledger_.identified_owners()) {
    if (with_sub_agents && agent.launched(owner->identity)) agents.push_back(owner->identity);
  }
  for (const Identity ended : agents) {
    for (const IntentRef& claim : claims_of(ended)) complete(*claim);
    untold_.erase(ended.self);
  }
  co_return;
}

Async<> AutomaticClaims::give_way(Identity agent) {
  const std::vector<IntentRef> claims = claims_of(agent);
  for (const IntentRef& claim : claims) {
    const bool is_waited_for = co_await has_waiters_behind(ledger_, *ledger_.find(claim->id));
    if (!is_waited_for && !wanted_.contains(claim->id)) continue;
    complete(*claim);
    untold_[agent.self].push_back({NoticeKind::closed, claim->id, gave_way(*claim)});
  }
}

std::vector<Notice> AutomaticClaims::take_notices(Identity agent) {
  auto* untold = agent.self == 0 ? nullptr : find_in(untold_, agent.self);
  if (untold == nullptr) return {};
  std::vector<Notice> notices = std::move(*untold);
  untold_.erase(agent.self);
  return notices;
}

}  // namespace dibs::rules
