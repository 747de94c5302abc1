#include "actors/clock.hpp"

namespace dibs {

void Clock::set_alarm(const void* owner, Instant at, std::function<void()> ring) {
  const std::lock_guard lock{mutex_};
  if (at == never) {
    alarms_.erase(owner);
    return;
  }
  alarms_[owner] = {at, std::move(ring)};
  alarm_was_set(at);
}

Instant Clock::ring_due() {
  const Instant present = now();
  Instant next = never;
  std::erase_if(alarms_, [&](const auto& alarm) {
    const auto& [at, ring] = alarm.second;
    if (at <= present) {
      ring();
    } else {
      next = std::min(next, at);
    }
    return at <= present;
  });
  return next;
}

SystemClock::~SystemClock() {
  {
    const std::lock_guard lock{mutex_};
    is_ending_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

Instant SystemClock::now() const {
  return std::chrono::floor<Duration>(std::chrono::system_clock::now());
}

void SystemClock::alarm_was_set(Instant at) {
  if (at < sleeping_until_) changed_.notify_one();
}

void SystemClock::run() {
  for (std::unique_lock lock{mutex_}; !is_ending_;) {
    sleeping_until_ = ring_due();
    if (sleeping_until_ == never) {
      changed_.wait(lock);
    } else {
      changed_.wait_until(lock, sleeping_until_);
    }
  }
}

void ManualClock::advance(Duration step) {
  const std::lock_guard lock{mutex_};
  now_ = now_.load() + step;
  ring_due();
}

}  // namespace dibs
