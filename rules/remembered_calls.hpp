#pragma once

#include <mutex>

#include "messages/events.hpp"
#include "messages/limits.hpp"
#include "rules/hash_map.hpp"

namespace dibs::rules {

/// The calls of the last ten minutes that changed something and may be repeated. Safe on any
/// thread.
class RememberedCalls {
 public:
  void apply(const CallRemembered& call) {
    const std::lock_guard lock{mutex_};
    calls_.insert_or_assign(call.key.slot, call);
    if (call.at < next_sweep_) return;
    next_sweep_ = call.at + std::chrono::minutes{1};
    erase_if(calls_, [&](const auto& slot) { return !is_recent(slot.second, call.at); });
  }

  [[nodiscard]] std::optional<Subject> recall(RetryKey key, Instant now) const {
    const std::lock_guard lock{mutex_};
    const CallRemembered* call = find_in(calls_, key.slot);
    if (call == nullptr || call->key.call != key.call || !is_recent(*call, now))
      return std::nullopt;
    return call->subject;
  }

 private:
  static bool is_recent(const CallRemembered& call, Instant now) {
    return now <= call.at + limits::retry_window;
  }

  mutable std::mutex mutex_;
  HashMap<std::uint64_t, CallRemembered> calls_;
  Instant next_sweep_;
};

}  // namespace dibs::rules
