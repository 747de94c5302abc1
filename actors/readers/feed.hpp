#pragma once

#include <atomic>
#include <mutex>

#include "actors/core/core.hpp"

namespace dibs::actors {

/// Answers `ReadLog`. Readers pull from the disk, so a slow one costs nothing while it is away.
/// Safe on any thread.
class Feed {
 public:
  explicit Feed(Core& core) : core_(core) {}

  void submit(const rules::RequestRef& request);
  /// Has the waiting calls read again.
  void wake();
  void end_waits();

 private:
  void read(const rules::RequestRef& request);
  void park(const rules::RequestRef& request, std::uint64_t seen, Instant until);

  Core& core_;
  std::mutex mutex_;
  std::vector<rules::RequestRef> parked_;
  std::atomic<bool> has_parked_ = false;
  std::atomic<bool> is_ending_ = false;
};

}  // namespace dibs::actors
