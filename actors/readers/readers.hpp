#pragma once

#include "actors/core/core.hpp"
#include "actors/core/worker_pool.hpp"

namespace dibs::actors {

/// Answers the calls that look at the whole store, and so belong to no one environment. Safe on any
/// thread.
class Readers {
 public:
  explicit Readers(Core& core) : core_(core) {}

  static bool handles(const Command& command);
  void submit(const rules::RequestRef& request);

 private:
  void list(const rules::RequestRef& request);
  /// `done` gets the status of all environments together, or one's refusal.
  void gather_status(std::function<void(Reply&&)> done);

  Core& core_;
  /// Every environment has journalled what fell due while the engine was down.
  std::atomic<bool> has_caught_up_ = false;
  /// For those that take long. Last, so that its jobs end first.
  WorkerPool pool_{4, core_.stepper()};
};

}  // namespace dibs::actors
