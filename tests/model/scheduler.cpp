#include "tests/model/scheduler.hpp"

#include <caf/actor_system.hpp>
#include <caf/actor_system_config.hpp>
#include <caf/scheduler/test_coordinator.hpp>

namespace dibs::test {

struct Scheduler::Actors {
  caf::actor_system_config config;
  caf::actor_system system{config.set("scheduler.policy", caf::atom("testing"))};
  caf::scheduler::test_coordinator& coordinator =
      static_cast<caf::scheduler::test_coordinator&>(system.scheduler());
};

Scheduler::Scheduler(unsigned seed) : dice_(seed), actors_(std::make_unique<Actors>()) {
  run_until_idle();
}

Scheduler::~Scheduler() {
  actors_->coordinator.run();
}

caf::actor_system& Scheduler::actors() {
  return actors_->system;
}

bool Scheduler::step() {
  auto& ready = actors_->coordinator.jobs;
  if (ready.empty() && jobs_.empty()) return false;
  const std::size_t chosen = dice_.below(ready.size() + jobs_.size());
  if (chosen < ready.size()) {
    std::swap(ready.front(), ready[chosen]);
    return actors_->coordinator.try_run_once();
  }
  std::swap(jobs_.front(), jobs_[chosen - ready.size()]);
  const std::function<void()> job = std::move(jobs_.front());
  jobs_.pop_front();
  job();
  return true;
}

void Scheduler::run_until(const std::function<bool()>& is_done) {
  while (!is_done()) {
    if (!step()) throw std::logic_error("the engine is idle, and a call is unanswered");
  }
}

void Scheduler::run_until_idle() {
  while (step()) {
  }
}

}  // namespace dibs::test
