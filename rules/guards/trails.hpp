#pragma once

#include <map>

#include "messages/intents/events.hpp"
#include "rules/paths/path_index.hpp"

namespace dibs::rules {

/// The last grant of one path or pattern in one worktree.
struct Footstep {
  std::string path;
  std::string agent;
  std::string branch;
  std::uint64_t fence = 0;
};

/// What was held in one other worktree, of the files in question. The latest comes first.
struct Trail {
  std::string top;
  std::vector<Footstep> steps;
};

/// Who last held each path above level 1 in each worktree. It tells where to look for unmerged
/// edits.
class Trails {
 public:
  static constexpr std::size_t most_steps_per_worktree = 50'000;

  /// Intents that note no checkout are in this one, if they bear its key.
  Trails(std::uint64_t main_key, Checkout main) : main_key_(main_key), main_(std::move(main)) {}

  void apply(const IntentEvent& event);
  /// Takes in an intent from the history, in any order.
  void learn(const IntentRef& intent);
  /// For a worktree that is gone, and one of its branches that is gone too.
  void forget(const Checkout& gone);

  [[nodiscard]] std::vector<Trail> crossing(const Files& files, std::uint64_t own_worktree) const;

 private:
  struct Worktree {
    std::string top;
    PathIndex index;
    HashMap<const LivePath*, Footstep> steps;
  };

  void step(const IntentRecord& intent, std::uint64_t fence);

  std::uint64_t main_key_;
  Checkout main_;
  std::map<std::uint64_t, Worktree> worktrees_;
  HashMap<IntentId, IntentRef> queued_;
};

}  // namespace dibs::rules
