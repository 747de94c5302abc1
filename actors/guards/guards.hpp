#pragma once

#include <atomic>
#include <mutex>

#include "actors/core/core.hpp"
#include "actors/core/worker_pool.hpp"
#include "rules/guards/activity.hpp"

namespace dibs::actors {

class Desk;

/// Takes the hooks' calls to workers, and keeps what they say of agents. Safe on any thread.
class Guards {
 public:
  Guards(Core& core, Desk& desk) : core(core), desk(desk) {}

  void submit(const rules::RequestRef& request);
  /// Gives the caller its identity and worktree, if a hook has announced this call.
  void identify(const Command& command, Caller& caller);

  /// Returns what `use(activity)` does.
  template <class Use>
  auto with_activity(const Use& use) {
    const std::lock_guard lock{mutex_};
    const Refresh refresh{*this};
    return use(activity_);
  }

  Core& core;
  Desk& desk;

 private:
  struct Refresh {
    Guards& guards;
    ~Refresh() { guards.expects_calls_ = guards.activity_.expects_calls(); }
  };

  std::mutex mutex_;
  rules::Activity activity_;
  /// Spares calls the lock where no hooks run.
  std::atomic<bool> expects_calls_ = false;
  /// Its own, so that no analysis holds up an edit. Last, so that its jobs end first.
  WorkerPool pool_{16, core.stepper()};
};

}  // namespace dibs::actors
