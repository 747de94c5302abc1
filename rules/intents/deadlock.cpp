#include "rules/intents/deadlock.hpp"

#include <list>

#include "rules/intents/blocking.hpp"

namespace dibs::rules {
namespace {

using Intents = std::vector<const LiveIntent*>;
using Reached = HashSet<const LiveIntent*>;

/// What several walks over one state of the ledger can share.
class Map {
 public:
  explicit Map(const Ledger& ledger) : ledger(ledger) {}

  const std::vector<const LivePath*>& overlapping(const LivePath& path) {
    const auto [known, is_new] = overlaps_.try_emplace(&path);
    if (is_new) ledger.paths().find_overlapping(path.key, known->second);
    return known->second;
  }

  Async<> learn_right_of(const Owner& owner) {
    const PassRight right = co_await find_pass_right(ledger, owner);
    rights_[&owner] = right;
  }

  [[nodiscard]] bool knows_right_of(const Owner& owner) const {
    return owner.active.empty() || rights_.contains(&owner);
  }

  [[nodiscard]] PassRight right_of(const Owner& owner) const {
    return owner.active.empty() ? PassRight{} : rights_.at(&owner);
  }

  const Ledger& ledger;

 private:
  HashMap<const LivePath*, std::vector<const LivePath*>> overlaps_;
  HashMap<const Owner*, PassRight> rights_;
};

/// Walks who-waits-for-whom from one intent. A waiter waits for its blockers, and a holder for its
/// agent's waiters. A claim leaves its path's list once reached, so a long queue is walked once.
class Walk {
 public:
  /// If `within` is given, it goes to no other intent.
  Walk(Map& map, const Reached* within) : map_(map), within_(within) {}

  /// All that waits for the start, at any remove, but for what an earlier call has returned. It
  /// looks at no queue that it does not come to.
  Async<Reached> to_those_behind(const LiveIntent& start) {
    Reached behind;
    reach(&start);
    while (!pending_.empty()) {
      const Intents intents = std::exchange(pending_, {});
      co_await list_waiters_around(intents);
      for (const LiveIntent* intent : intents) {
        behind.insert(intent);
        follow_claims(*intent);
        if (!intent->is_active()) follow_owner(*intent->owner, intent->owner->active);
      }
    }
    co_return behind;
  }

  /// All that the start waits for. Requires `within`, and that the map knows its agents' rights.
  Reached to_those_ahead(const LiveIntent& start) {
    is_forward_ = true;
    reach(&start);
    for (const LiveIntent* intent : *within_) {
      for (std::size_t i = 0; i < intent->paths.size(); ++i)
        unreached_[intent->paths[i]].push_back({intent, intent->claim(intent->footprint[i])});
    }
    for (auto& [path, claims] : unreached_) put_in_order(claims);
    while (!pending_.empty()) {
      const LiveIntent* intent = pending_.back();
      pending_.pop_back();
      if (intent->is_active()) {
        follow_owner(*intent->owner, intent->owner->queued);
      } else {
        follow_claims(*intent);
      }
    }
    return std::move(reached_);
  }

 private:
  struct Listed {
    const LiveIntent* intent;
    Claim claim;
  };

  static bool is_ahead(const Claim& a, const Claim& b) {
    return std::pair{!a.is_held, a.rank} < std::pair{!b.is_held, b.rank};
  }

  void put_in_order(std::list<Listed>& claims) const {
    claims.sort([&](const Listed& a, const Listed& b) {
      return is_forward_ ? is_ahead(a.claim, b.claim) : is_ahead(b.claim, a.claim);
    });
  }

  Async<> list_waiters_around(const Intents& intents) {
    std::vector<const LivePath*> paths;
    std::vector<PathInquiry> inquiries;
    for (const LiveIntent* intent : intents) {
      for (const LivePath* own : intent->paths) {
        for (const LivePath* path : map_.overlapping(*own)) {
          if (path->waiters == 0 || !unreached_.try_emplace(path).second) continue;
          paths.push_back(path);
          inquiries.push_back({path->handle, FindWaiters{}});
        }
      }
    }
    co_await PathAnswers(map_.ledger.host(), inquiries);
    for (std::size_t i = 0; i < paths.size(); ++i) {
      std::list<Listed>& claims = unreached_.at(paths[i]);
      for (Claim& claim : inquiries[i].answer.waiters) {
        const LiveIntent* waiter = map_.ledger.find(claim.rank.id);
        if (!is_within(waiter)) continue;
        if (!map_.knows_right_of(*waiter->owner)) co_await map_.learn_right_of(*waiter->owner);
        claims.push_back({waiter, std::move(claim)});
      }
      put_in_order(claims);
    }
  }

  [[nodiscard]] bool is_within(const LiveIntent* intent) const {
    return within_ == nullptr || within_->contains(intent);
  }

  void reach(const LiveIntent* intent) {
    if (is_within(intent) && reached_.insert(intent).second) pending_.push_back(intent);
  }

  void follow_owner(const Owner& owner, const HashSet<IntentId>& its_intents) {
    if (!followed_.insert(&owner).second) return;
    for (const IntentId id : its_intents) reach(map_.ledger.find(id));
  }

  void follow_claims(const LiveIntent& intent) {
    for (std::size_t i = 0; i < intent.paths.size(); ++i) {
      const Listed own{&intent, intent.claim(intent.footprint[i])};
      for (const LivePath* path : map_.overlapping(*intent.paths[i])) {
        if (auto* others = find_in(unreached_, path)) follow(own, *others);
      }
    }
  }

  void follow(const Listed& own, std::list<Listed>& others) {
    for (auto other = others.begin(); other != others.end();) {
      const Listed& blocker = is_forward_ ? *other : own;
      const Listed& waiter = is_forward_ ? own : *other;
      if (!is_ahead(blocker.claim, waiter.claim)) break;
      if (blocks(blocker.claim, waiter.claim, map_.right_of(*waiter.intent->owner)))
        reach(other->intent);
      other = reached_.contains(other->intent) ? others.erase(other) : std::next(other);
    }
  }

  Map& map_;
  const Reached* within_;
  bool is_forward_ = false;
  HashMap<const LivePath*, std::list<Listed>> unreached_;
  Reached reached_;
  HashSet<const Owner*> followed_;
  Intents pending_;
};

Deadlock deadlock_of(const Reached& members) {
  Intents loop(members.begin(), members.end());
  if (loop.size() == 1) return {};
  std::ranges::sort(loop, {}, &LiveIntent::rank);

  Deadlock deadlock;
  const Owner* last_waiter = nullptr;
  for (const LiveIntent* intent : loop) {
    if (intent->is_active()) continue;
    deadlock.waiters.push_back(intent->record->id);
    last_waiter = intent->owner;
  }
  deadlock.give_up =
      std::ranges::max(loop, {}, [&](const LiveIntent* intent) {
        return std::tuple{intent->is_active(), intent->owner == last_waiter, intent->rank()};
      })->record->id;
  return deadlock;
}

/// Every loop passes through an agent that keeps another waiting.
Async<bool> keeps_one_waiting(Map& map, const Owner& owner) {
  if (!map.knows_right_of(owner)) co_await map.learn_right_of(owner);
  co_return map.right_of(owner).is_earned();
}

/// The waiters whose agents hold something, newest first, as those have the least behind them.
Intents starts_among(const Reached& intents) {
  Intents starts;
  std::ranges::copy_if(intents, std::back_inserter(starts), [](const LiveIntent* intent) {
    return !intent->is_active() && !intent->owner->active.empty();
  });
  std::ranges::sort(starts, std::greater{},
                    [](const LiveIntent* each) { return each->record->id; });
  return starts;
}

}  // namespace

Async<Deadlock> find_deadlock(const Ledger& ledger, const LiveIntent& start) {
  if (ledger.waiting_holders().empty()) co_return Deadlock{};
  Map map{ledger};
  bool is_waited_for = co_await keeps_one_waiting(map, *start.owner);
  if (!is_waited_for) is_waited_for = co_await has_waiters_behind(ledger, start);
  if (!is_waited_for) co_return Deadlock{};
  Walk backwards{map, nullptr};
  const Reached behind = co_await backwards.to_those_behind(start);
  co_return deadlock_of(Walk{map, &behind}.to_those_ahead(start));
}

Async<std::vector<std::vector<IntentId>>> find_deadlocks(const Ledger& ledger) {
  std::vector<std::vector<IntentId>> loops;
  if (ledger.waiting_holders().empty()) co_return loops;
  Map map{ledger};
  // A loop lies wholly behind a start or wholly not, so each search splits what is left in two.
  std::vector<Reached> parts(1);
  for (const auto& [id, intent] : ledger.intents()) parts.front().insert(intent.get());
  while (!parts.empty()) {
    Reached part = std::move(parts.back());
    parts.pop_back();
    const Intents starts = starts_among(part);
    Walk backwards{map, &part};
    for (const LiveIntent* start : starts) {
      const bool may_loop = co_await keeps_one_waiting(map, *start->owner);
      if (!may_loop || !part.contains(start)) continue;
      Reached behind = co_await backwards.to_those_behind(*start);
      const Reached loop = Walk{map, &behind}.to_those_ahead(*start);
      for (const LiveIntent* intent : behind) part.erase(intent);
      for (const LiveIntent* intent : loop) behind.erase(intent);
      if (loop.size() > 1) loops.push_back(deadlock_of(loop).waiters);
      if (!behind.empty()) parts.push_back(std::move(behind));
    }
  }
  co_return loops;
}

}  // namespace dibs::rules
