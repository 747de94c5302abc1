#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>

#include "messages/intents/values.hpp"
#include "rules/paths/path_index.hpp"
#include "rules/paths/sections.hpp"

namespace dibs::rules {

/// An intent's place in the one order that every path sees. Lower goes first.
struct Rank {
  Instant at;
  IntentId id;
  auto operator<=>(const Rank&) const = default;
};

/// Priority wins, and waiting catches up.
inline Rank rank_of(Instant created_at, int priority, IntentId id) {
  return {created_at - std::chrono::minutes{priority}, id};
}

inline Rank rank_of(const Intent& intent) {
  return rank_of(intent.created_at, intent.priority, intent.id);
}

/// Stands for the id of an intent that is not created yet, and so comes after all others.
inline constexpr IntentId unborn{UINT64_MAX};

/// Levels 2 and 3 conflict alike.
enum class Mode : std::uint8_t { read, edit, exclusive };

constexpr Mode mode_of(int intent_level) {
  if (intent_level == level::read) return Mode::read;
  return intent_level == level::major ? Mode::exclusive : Mode::edit;
}

constexpr bool modes_may_conflict(Mode a, Mode b) {
  return a == Mode::exclusive || b == Mode::exclusive || (a == Mode::edit && b == Mode::edit);
}

/// How an entry uses its paths.
struct Use {
  Mode mode{};
  /// Null for the whole file.
  std::shared_ptr<const Sections> sections;
};

/// For two uses of overlapping paths.
inline bool uses_conflict(const Use& a, const Use& b) {
  if (!modes_may_conflict(a.mode, b.mode)) return false;
  const bool is_by_section =
      a.mode == Mode::edit && b.mode == Mode::edit && a.sections && b.sections;
  return !is_by_section || a.sections->meets(*b.sections);
}

/// Where a claim comes from, as far as that excuses a conflict.
struct Origin {
  Identity identity;
  /// Zero for a question about every worktree.
  std::uint64_t worktree_key = 0;
  bool is_automatic = false;

  [[nodiscard]] bool stands_against(const Origin& wanted) const {
    const bool is_elsewhere = wanted.worktree_key != 0 && wanted.worktree_key != worktree_key;
    return !(is_automatic && is_elsewhere) && !identity.is_kin_to(wanted.identity);
  }
};

inline Origin origin_of(const IntentRecord& intent) {
  return {intent.identity, intent.worktree_key, intent.is_automatic};
}

/// One intent's stake in one path.
struct Claim {
  bool is_held{};
  Use use;
  Rank rank;
  /// Tells an intent's claims on one path apart.
  std::uint32_t entry{};
  AgentKey agent{};
  Origin origin;
};

/// The waiters that an agent may pass: those created after, or ranked after, one of its active
/// intents that blocks a queued intent.
class PassRight {
 public:
  void earn(Rank holder) {
    best_rank_ = std::min(best_rank_, holder);
    oldest_ = std::min(oldest_, holder.id);
  }

  [[nodiscard]] bool is_earned() const { return oldest_ != unborn; }
  [[nodiscard]] bool passes(Rank waiter) const {
    return oldest_ < waiter.id || best_rank_ < waiter;
  }
  [[nodiscard]] Rank best_rank() const { return best_rank_; }

 private:
  Rank best_rank_{never, unborn};
  IntentId oldest_ = unborn;
};

/// Whether `other`, on an overlapping path, keeps `wanted` from being granted.
inline bool blocks(const Claim& other, const Claim& wanted, const PassRight& right_of_wanted) {
  if (wanted.is_held || other.agent == wanted.agent || !other.origin.stands_against(wanted.origin))
    return false;
  const bool is_ahead = other.rank < wanted.rank && !right_of_wanted.passes(other.rank);
  return (other.is_held || is_ahead) && uses_conflict(other.use, wanted.use);
}

}  // namespace dibs::rules
