#pragma once

#include <atomic>
#include <mutex>

#include "actors/core/core.hpp"
#include "actors/core/worker_pool.hpp"
#include "rules/guards/trails.hpp"

namespace dibs::actors {

/// Tells the receiver of a grant about edits that sit unmerged in other worktrees. It costs nothing
/// until a repository is used through a second worktree. Safe on any thread.
class Handover {
 public:
  Handover(Core& core, const std::filesystem::path& worktree, bool has_checkouts);

  /// Null while there is no need to know.
  std::shared_ptr<const Checkout> checkout_of(const std::filesystem::path& worktree,
                                              std::uint64_t key);
  void follow(std::span<const Event> events);

  /// Finishes the call, after adding `behind` if it is answered with a grant.
  void finish(const rules::RequestRef& request, Outcome&& outcome);
  /// Blocks on git. What git cannot tell counts as merged.
  std::vector<Behind> find_behind(const Files& files, const Caller& caller);

 private:
  std::vector<rules::Trail> crossing(const Files& files, const Caller& caller);
  void read_history(const Caller& caller);

  Core& core_;
  std::filesystem::path main_;
  std::uint64_t main_key_;
  std::atomic<bool> is_needed_;
  std::atomic<bool> has_read_history_ = false;
  std::mutex mutex_;
  rules::Trails trails_;
  /// Its own, since the other pools' workers wait for grants.
  WorkerPool pool_{4, core_.stepper()};
};

}  // namespace dibs::actors
