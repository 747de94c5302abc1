#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <thread>

#include "messages/time.hpp"

namespace dibs {

/// The engine's source of time, and its alarms. Safe on any thread.
class Clock {
 public:
  virtual ~Clock() = default;

  [[nodiscard]] virtual Instant now() const = 0;

  /// Replaces `owner`'s one alarm; `never` clears it. `ring` must be quick, and not call the clock.
  void set_alarm(const void* owner, Instant at, std::function<void()> ring = {});

 protected:
  /// Rings and clears the alarms that are due, and returns when the next one is. Requires `mutex_`.
  Instant ring_due();
  /// Called with `mutex_` held.
  virtual void alarm_was_set(Instant at) = 0;

  std::mutex mutex_;

 private:
  std::map<const void*, std::pair<Instant, std::function<void()>>> alarms_;
};

/// The wall clock. Its thread sleeps until the next alarm, and follows jumps and suspends.
class SystemClock final : public Clock {
 public:
  ~SystemClock() override;
  [[nodiscard]] Instant now() const override;

 private:
  void alarm_was_set(Instant at) override;
  void run();

  std::condition_variable changed_;
  Instant sleeping_until_ = never;
  bool is_ending_ = false;
  std::thread thread_{[this] { run(); }};
};

/// Moves only when told, for tests and simulations.
class ManualClock final : public Clock {
 public:
  explicit ManualClock(Instant start) : now_(start) {}

  [[nodiscard]] Instant now() const override { return now_; }
  /// A negative step moves it back.
  void advance(Duration step);

 private:
  void alarm_was_set(Instant /*at*/) override { ring_due(); }

  std::atomic<Instant> now_;
};

}  // namespace dibs
