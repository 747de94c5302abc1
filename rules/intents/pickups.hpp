#pragma once

#include <set>

#include "rules/hash_map.hpp"
#include "rules/roster.hpp"

namespace dibs::rules {

/// Grants from the queue that no call has named yet. One lapses after five minutes, or once its
/// owner is gone, and from then on expires as soon as it blocks another intent.
class Pickups {
 public:
  static constexpr std::chrono::minutes patience{5};

  explicit Pickups(const Roster& roster) : roster_(roster) {}

  void add(const Intent& intent, Instant now) {
    schedule(intent.id, grants_[intent.id] = {intent.claimed_by, now + patience});
  }

  void remove(IntentId id) {
    if (const Grant* grant = find_in(grants_, id)) checks_.erase({grant->check_at, id});
    grants_.erase(id);
  }

  [[nodiscard]] bool has_lapsed(IntentId id, Instant now) const {
    const Grant* grant = find_in(grants_, id);
    return grant != nullptr && lapses_at(*grant) <= now;
  }

  /// A grant that has lapsed since it was last looked at, if any.
  std::optional<IntentId> take_newly_lapsed(Instant now) {
    while (next_check() <= now) {
      const IntentId id = checks_.extract(checks_.begin()).value().second;
      Grant& grant = grants_.at(id);
      if (lapses_at(grant) <= now) return id;
      schedule(id, grant);
    }
    return std::nullopt;
  }

  /// To be called when a holder gains a waiter. It may have lapsed harmlessly once, and have been
  /// revived since by its owner's return or a clock set back.
  void reschedule(IntentId id) {
    Grant* grant = find_in(grants_, id);
    if (grant == nullptr) return;
    checks_.erase({grant->check_at, id});
    schedule(id, *grant);
  }

  /// To be called when a connection closes, which brings an owner's going forward.
  void reschedule() {
    checks_.clear();
    for (auto& [id, grant] : grants_) schedule(id, grant);
  }

  [[nodiscard]] Instant next_check() const {
    return checks_.empty() ? never : checks_.begin()->first;
  }

 private:
  struct Grant {
    std::string owner;
    Instant deadline;
    Instant check_at;
  };

  [[nodiscard]] Instant lapses_at(const Grant& grant) const {
    return std::min(grant.deadline, roster_.gone_at(grant.owner));
  }

  void schedule(IntentId id, Grant& grant) {
    checks_.emplace(grant.check_at = lapses_at(grant), id);
  }

  const Roster& roster_;
  HashMap<IntentId, Grant> grants_;
  std::set<std::pair<Instant, IntentId>> checks_;
};

}  // namespace dibs::rules
