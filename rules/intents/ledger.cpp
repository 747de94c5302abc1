#include "rules/intents/ledger.hpp"

#include "messages/invariant.hpp"
#include "rules/intents/lifecycle.hpp"

namespace dibs::rules {
namespace {

/// An intent's first path keeps its deadline.
PathChange change_at(const LiveIntent& intent, std::size_t spot, PathChange::Kind kind) {
  return {kind, intent.claim(intent.footprint[spot]),
          spot == 0 ? intent.record->expires_at.value_or(never) : never};
}

bool has_same_claims(const Intent& a, const Intent& b) {
  return a.status == b.status && a.priority == b.priority && a.expires_at == b.expires_at &&
         a.files == b.files;
}

template <class T>
void keep_if(HashSet<T>& set, const std::type_identity_t<T>& item, bool belongs) {
  if (belongs) {
    set.insert(item);
  } else {
    set.erase(item);
  }
}

}  // namespace

const LiveIntent* Ledger::find(IntentId id) const {
  const auto* intent = find_in(intents_, id);
  return intent == nullptr ? nullptr : intent->get();
}

const Owner* Ledger::find_owner(std::string_view name) const {
  if (const auto* owner = find_in(named_, name)) return owner->get();
  const auto* bearers = find_in(aliases_, name);
  return bearers == nullptr ? nullptr : find_owner(Identity{bearers->begin()->first});
}

const Owner* Ledger::find_owner(Identity identity) const {
  const auto* owner = find_in(identified_, identity.self);
  return owner == nullptr ? nullptr : owner->get();
}

Claimant Ledger::claimant(std::string_view name, const Caller& caller) const {
  const Identity& given = caller.identity;
  const Owner* namesake = find_owner(name);
  const auto as = [&](const Owner* owner, Identity identity) {
    return Claimant{owner, {identity, caller.worktree_key}};
  };
  if (namesake != nullptr && namesake->identity.self == 0)
    return as(namesake, {.launcher = given.self != 0 ? given.self : given.launcher});
  if (given.self != 0) return as(find_owner(given), given);
  return as(namesake, namesake == nullptr ? given : namesake->identity);
}

IntentRef Ledger::apply(const IntentEvent& event, Instant now, Footprint footprint) {
  if (const auto* created = std::get_if<IntentCreated>(&event)) {
    if (footprint.empty()) footprint = footprint_of(created->intent->files);
    auto& intent = intents_[created->intent->id];
    INVARIANT(intent == nullptr);
    intent =
        std::make_unique<LiveIntent>(LiveIntent{created->intent, nullptr, std::move(footprint)});
    enter(*intent, now);
    return created->intent;
  }

  const auto found = intents_.find(subject_of(event));
  if (found == intents_.end()) {
    INVARIANT(std::holds_alternative<IntentDeleted>(event));
    return nullptr;
  }
  LiveIntent& intent = *found->second;
  IntentRef after = evolve(intent.record, event);
  if (!after || !is_live(after->status)) {
    leave(intent, now);
    intents_.erase(found);
  } else if (after->claimed_by != intent.record->claimed_by ||
             after->session != intent.record->session ||
             after->identity != intent.record->identity) {
    leave(intent, now);
    intent = {after, nullptr, footprint_of(after->files)};
    enter(intent, now);
  } else {
    replace(intent, after);
  }
  return after;
}

void Ledger::enter(LiveIntent& intent, Instant now) {
  const IntentRecord& record = *intent.record;
  const std::uint64_t self = record.identity.self;
  auto& owner = self == 0 ? named_[record.claimed_by] : identified_[self];
  const bool is_new_name = self == 0 ? owner == nullptr : aliases_[record.claimed_by][self]++ == 0;
  if (owner == nullptr)
    owner = std::make_unique<Owner>(Owner{AgentKey{++last_owner_key_}, record.identity});
  if (is_new_name) roster_.enrol(record.claimed_by, record.session, now);
  intent.owner = owner.get();
  if (record.session) ++owner->sessions[*record.session];
  set_standing(*owner, record.id, record.status);
  place(intent);
}

void Ledger::leave(const LiveIntent& intent, Instant now) {
  const IntentRecord& record = *intent.record;
  Owner& owner = *intent.owner;
  lift(intent);
  set_standing(owner, record.id, std::nullopt);
  if (record.session && --owner.sessions[*record.session] == 0)
    owner.sessions.erase(*record.session);
  const bool owns_nothing = owner.active.empty() && owner.queued.empty();
  const std::uint64_t self = record.identity.self;
  if (self == 0 ? owns_nothing : drop_alias(record.claimed_by, self))
    roster_.dismiss(record.claimed_by, now);
  if (owns_nothing) self == 0 ? named_.erase(record.claimed_by) : identified_.erase(self);
}

bool Ledger::drop_alias(const std::string& name, std::uint64_t self) {
  auto& bearers = aliases_.at(name);
  if (--bearers.at(self) > 0) return false;
  bearers.erase(self);
  if (bearers.empty()) aliases_.erase(name);
  return true;
}

void Ledger::set_standing(Owner& owner, IntentId id, std::optional<IntentStatus> status) {
  keep_if(owner.active, id, status == IntentStatus::active);
  keep_if(owner.queued, id, status == IntentStatus::queued);
  keep_if(waiting_holders_, &owner, !owner.queued.empty() && !owner.active.empty());
}

void Ledger::replace(LiveIntent& intent, IntentRef record) {
  if (has_same_claims(*intent.record, *record)) {
    intent.record = std::move(record);
    return;
  }
  // Counted twice meanwhile, so that a path which the intent keeps is not closed and opened again.
  const std::vector<LivePath*> before = intent.paths;
  for (LivePath* path : before) ++path->claims;
  lift(intent);
  if (record->files != intent.record->files) intent.footprint = footprint_of(record->files);
  intent.record = std::move(record);
  set_standing(*intent.owner, intent.record->id, intent.record->status);
  place(intent);
  for (LivePath* path : before) drop_claim(*path);
}

void Ledger::place(LiveIntent& intent) {
  intent.paths.resize(intent.footprint.size());
  for (std::size_t i = 0; i < intent.footprint.size(); ++i) {
    LivePath& path = paths_.insert(intent.footprint[i].key);
    PathChange change = change_at(intent, i, PathChange::Kind::place);
    if (change.deadline < path.alarm) set_alarm(path, change.deadline);
    if (path.only_agent != intent.owner->key) path.only_agent.reset();
    if (path.claims++ == 0) {
      path.only_agent = intent.owner->key;
      path.handle = host_.open_path(change);
    } else {
      host_.tell(path.handle, std::move(change));
    }
    if (!intent.is_active()) ++path.waiters;
    intent.paths[i] = &path;
  }
}

void Ledger::lift(const LiveIntent& intent) {
  for (std::size_t i = 0; i < intent.paths.size(); ++i) {
    LivePath& path = *intent.paths[i];
    if (!intent.is_active()) --path.waiters;
    if (path.claims > 1) host_.tell(path.handle, change_at(intent, i, PathChange::Kind::lift));
    drop_claim(path);
  }
}

void Ledger::drop_claim(LivePath& path) {
  if (--path.claims > 0) return;
  host_.close_path(path.handle);
  set_alarm(path, never);
  paths_.erase(path);
}

void Ledger::set_alarm(LivePath& path, Instant alarm) {
  if (path.alarm != never) alarms_.erase({path.alarm, &path});
  path.alarm = alarm;
  if (alarm != never) alarms_.emplace(alarm, &path);
}

Instant Ledger::next_alarm() const {
  return alarms_.empty() ? never : alarms_.begin()->first;
}

Async<std::vector<IntentRef>> Ledger::wake_due(Instant now) {
  std::vector<LivePath*> woken;
  std::vector<PathInquiry> inquiries;
  for (auto it = alarms_.begin(); it != alarms_.end() && it->first <= now; ++it)
    woken.push_back(it->second);
  std::ranges::sort(woken, {}, &LivePath::handle);
  inquiries.reserve(woken.size());
  for (const LivePath* path : woken) inquiries.push_back({path->handle, FindDue{now}});
  co_await PathAnswers(host_, inquiries);

  std::vector<IntentRef> due;
  for (std::size_t i = 0; i < woken.size(); ++i) {
    set_alarm(*woken[i], inquiries[i].answer.next_deadline);
    for (const Hit& hit : inquiries[i].answer.hits) due.push_back(find(hit.rank.id)->record);
  }
  std::ranges::sort(due, [](const IntentRef& a, const IntentRef& b) {
    return std::tie(*a->expires_at, a->id) < std::tie(*b->expires_at, b->id);
  });
  co_return due;
}

}  // namespace dibs::rules
