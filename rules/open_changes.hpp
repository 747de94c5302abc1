#pragma once

#include <atomic>
#include <mutex>

#include "messages/ids.hpp"
#include "rules/hash_map.hpp"

namespace dibs::rules {

/// The live intents that are under control, and those that have expired since the engine started
/// and are not yet recovered. Safe on any thread.
class OpenChanges {
 public:
  void add(IntentId id) {
    const std::lock_guard lock{mutex_};
    ids_.insert(id);
    is_empty_ = false;
  }

  void remove(IntentId id) {
    if (is_empty_) return;
    const std::lock_guard lock{mutex_};
    ids_.erase(id);
    is_empty_ = ids_.empty();
  }

  [[nodiscard]] bool contains(IntentId id) const {
    if (is_empty_) return false;
    const std::lock_guard lock{mutex_};
    return ids_.contains(id);
  }

  [[nodiscard]] bool empty() const { return is_empty_; }

 private:
  mutable std::mutex mutex_;
  HashSet<IntentId> ids_;
  /// Spares calls the lock where no change is open.
  std::atomic<bool> is_empty_ = true;
};

}  // namespace dibs::rules
