#pragma once

#include <deque>
#include <memory>

#include "persistence/stepper.hpp"
#include "tests/model/dice.hpp"

namespace caf {
class actor_system;
}

namespace dibs::test {

/// Runs an engine's actors, under CAF's test scheduler, and its store and workers, all on this
/// thread. Each step is one message or one job, drawn by the seed from all that are ready.
class Scheduler final : public Stepper {
 public:
  explicit Scheduler(unsigned seed);
  ~Scheduler() override;

  caf::actor_system& actors();

  /// Says whether there was anything to do.
  bool step();

  void post(std::function<void()> job) override { jobs_.push_back(std::move(job)); }
  /// Throws if nothing is left to do first: somebody would wait for ever.
  void run_until(const std::function<bool()>& is_done) override;
  void run_until_idle() override;

 private:
  struct Actors;

  Dice dice_;
  std::unique_ptr<Actors> actors_;
  std::deque<std::function<void()>> jobs_;
};

}  // namespace dibs::test
