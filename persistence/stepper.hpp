#pragma once

#include <functional>

namespace dibs {

/// Stands in for the engine's threads, so that a simulation decides the order of all that happens.
class Stepper {
 public:
  virtual ~Stepper() = default;

  /// Keeps the job for some later step.
  virtual void post(std::function<void()> job) = 0;
  /// Take steps, in place of blocking.
  virtual void run_until(const std::function<bool()>& is_done) = 0;
  virtual void run_until_idle() = 0;
};

}  // namespace dibs
