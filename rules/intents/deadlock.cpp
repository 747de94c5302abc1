#include "rules/intents/deadlock.hpp"

#include <list>

#include "rules/intents/blocking.hpp"

namespace dibs::rules {
namespace {

/// The agents that both wait and keep another waiting. Every loop passes through one.
using Knots = HashMap<const Owner*, PassRight>;
using Reached = HashSet<const LiveIntent*>;

enum class Direction { towards_blockers, towards_blocked };

/// Walks who-waits-for-whom from one intent. A waiter leads to its blockers, and a holder to its
/// agent's waiters. A claim leaves its path's list once reached, so a long queue is walked once.
class Walk {
 public:
  Walk(const Ledger& ledger, const Knots& knots, Direction direction)
      : ledger_(ledger), knots_(knots), is_forward_(direction == Direction::towards_blockers) {
    for (const Owner* owner : ledger.waiting_owners()) list_claims(owner->queued);
    if (is_forward_) {
      for (const auto& [owner, right] : knots) list_claims(owner->active);
    }
    for (auto& [path, claims] : unreached_) {
      claims.sort([&](const Listed& a, const Listed& b) {
        return is_forward_ ? is_ahead(a.claim, b.claim) : is_ahead(b.claim, a.claim);
      });
    }
  }

  Reached from(const LiveIntent& start) && {
    reach(&start);
    while (!pending_.empty()) {
      const LiveIntent& intent = *pending_.back();
      pending_.pop_back();
      if (!is_forward_ || !intent.is_active()) follow_claims(intent);
      if (is_forward_ == intent.is_active()) follow_owner(*intent.owner);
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

  void list_claims(const HashSet<IntentId>& ids) {
    for (const IntentId id : ids) {
      const LiveIntent* intent = ledger_.find(id);
      for (std::size_t i = 0; i < intent->paths.size(); ++i) {
        unreached_[intent->paths[i]].push_back({intent, intent->claim(intent->footprint[i])});
      }
    }
  }

  void reach(const LiveIntent* intent) {
    if (reached_.insert(intent).second) pending_.push_back(intent);
  }

  void follow_owner(const Owner& owner) {
    if (!knots_.contains(&owner) || !followed_.insert(&owner).second) return;
    for (const IntentId id : is_forward_ ? owner.queued : owner.active) reach(ledger_.find(id));
  }

  void follow_claims(const LiveIntent& intent) {
    for (const Spot& spot : intent.footprint) {
      std::vector<const LivePath*> paths;
      ledger_.paths().find_overlapping(spot.key, paths, intent.owner->key);
      for (const LivePath* path : paths) {
        if (auto* others = find_in(unreached_, path))
          follow({&intent, intent.claim(spot)}, *others);
      }
    }
  }

  void follow(const Listed& own, std::list<Listed>& others) {
    for (auto other = others.begin(); other != others.end();) {
      const Listed& blocker = is_forward_ ? *other : own;
      const Listed& waiter = is_forward_ ? own : *other;
      if (!is_ahead(blocker.claim, waiter.claim)) break;
      const PassRight* right = find_in(knots_, waiter.intent->owner);
      if (blocks(blocker.claim, waiter.claim, right == nullptr ? PassRight{} : *right)) {
        reach(other->intent);
      }
      other = reached_.contains(other->intent) ? others.erase(other) : std::next(other);
    }
  }

  const Ledger& ledger_;
  const Knots& knots_;
  bool is_forward_;
  HashMap<const LivePath*, std::list<Listed>> unreached_;
  Reached reached_;
  HashSet<const Owner*> followed_;
  std::vector<const LiveIntent*> pending_;
};

Deadlock search(const Ledger& ledger, const Knots& knots, const LiveIntent& start) {
  const Reached ahead = Walk{ledger, knots, Direction::towards_blockers}.from(start);
  std::vector<const LiveIntent*> loop;
  for (const LiveIntent* intent : Walk{ledger, knots, Direction::towards_blocked}.from(start)) {
    if (ahead.contains(intent)) loop.push_back(intent);
  }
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

Async<Knots> find_knots(const Ledger& ledger) {
  Knots knots;
  // Not in order of address, so that a simulation's seed decides the order of all messages.
  std::vector<const Owner*> owners(ledger.waiting_holders().begin(),
                                   ledger.waiting_holders().end());
  std::ranges::sort(owners, {}, &Owner::key);
  for (const Owner* owner : owners) {
    const PassRight right = co_await find_pass_right(ledger, *owner);
    if (right.is_earned()) knots.emplace(owner, right);
  }
  co_return knots;
}

}  // namespace

Async<Deadlock> find_deadlock(const Ledger& ledger, const LiveIntent& start) {
  if (ledger.waiting_holders().empty()) co_return Deadlock{};
  if (start.owner->active.empty()) {
    const bool is_waited_for = co_await has_waiters_behind(ledger, start);
    if (!is_waited_for) co_return Deadlock{};
  }
  const Knots knots = co_await find_knots(ledger);
  co_return knots.empty() ? Deadlock{} : search(ledger, knots, start);
}

Async<std::vector<std::vector<IntentId>>> find_deadlocks(const Ledger& ledger) {
  const Knots knots = co_await find_knots(ledger);
  std::vector<std::vector<IntentId>> loops;
  HashSet<IntentId> in_a_loop;
  for (const auto& [owner, right] : knots) {
    for (const IntentId id : owner->queued) {
      Deadlock deadlock =
          in_a_loop.contains(id) ? Deadlock{} : search(ledger, knots, *ledger.find(id));
      in_a_loop.insert(deadlock.waiters.begin(), deadlock.waiters.end());
      if (!deadlock.waiters.empty()) loops.push_back(std::move(deadlock.waiters));
    }
  }
  co_return loops;
}

}  // namespace dibs::rules
