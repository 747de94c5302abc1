#include "actors/core/environment_actor.hpp"

#include <caf/actor_system.hpp>
#include <caf/send.hpp>

#include <deque>

#include "actors/core/children.hpp"
#include "actors/core/core.hpp"
#include "actors/core/router.hpp"
#include "actors/core/strict_actor.hpp"
#include "rules/environment/environment.hpp"
#include "rules/intents/lifecycle.hpp"

namespace dibs::actors {
namespace {

using Tick = caf::atom_constant<caf::atom("tick")>;

class EnvironmentActor final : public StrictActor {
 public:
  EnvironmentActor(caf::actor_config& config, Core* core, Router* router, std::string name,
                   rules::Restored restored)
      : StrictActor(config),
        core_(*core),
        router_(*router),
        name_(std::move(name)),
        restored_(std::move(restored)),
        children_(*this, core->commons().roster),
        rules_(std::make_unique<rules::Environment>(name_, children_, children_, core->commons())) {
  }

  caf::behavior make_behavior() override {
    step_.emplace(rules_->restore(std::move(restored_), core_.clock().now()));
    send(this, Tick::value);
    return {
        [this](rules::RequestRef& request) {
          ++received_;
          take(std::move(request));
        },
        [this](PathReply& reply) {
          children_.receive(reply);
          proceed();
        },
        [this](ErrandDone done) {
          children_.receive(done);
          proceed();
        },
        [this](Tick) {
          alarm_ = never;
          take(nullptr);
        },
        [this](ConnectionClosed) {
          rules_->notice_closed_connection();
          take(nullptr);
        },
        [this](EndWaits) {
          rules_->stop_waiting();
          take(nullptr);
        },
        [this](End) {
          is_ending_ = true;
          proceed();
        },
    };
  }

  void on_exit() override {
    core_.clock().set_alarm(this, never);
    rules_.reset();
    children_.end_all();
    router_.environment_has_ended();
  }

 private:
  /// A null request is a tick.
  void take(rules::RequestRef request) {
    inbox_.push_back(std::move(request));
    proceed();
  }

  /// Decides until the inbox is empty, or a step has to wait for a path or a plan.
  void proceed() {
    while (step_ || !inbox_.empty()) {
      if (!step_) {
        step_.emplace(rules_->decide(std::move(inbox_.front()), core_.clock().now()));
        inbox_.pop_front();
      }
      if (!step_->is_done()) return;
      commit(step_->take());
      step_.reset();
    }
    if (mailbox().empty()) core_.sync();
    const bool is_needless = name_ != default_environment && rules_->is_empty();
    if (is_ending_ || (is_needless && router_.retire(name_, received_))) {
      core_.sync();
      quit();
    }
  }

  void commit(rules::Decision decision) {
    // A route is there before any reply names its intent, and stays until the journal has its end.
    std::vector<IntentId> ended;
    if (name_ != default_environment) ended = add_routes(decision.events);
    const std::vector<std::string> departed = std::move(decision.departed_plans);
    if (!decision.events.empty() || !decision.answers.empty() || !decision.lookups.empty()) {
      core_.commit(std::move(decision));
    }
    for (const IntentId id : ended) router_.remove_route(id);
    for (const std::string& plan : departed) core_.commons().plan_homes.move_out(plan);

    if (const Instant deadline = rules_->next_deadline(); deadline < alarm_) {
      alarm_ = deadline;
      core_.clock().set_alarm(this, deadline, [self = caf::actor_cast<caf::actor>(this)] {
        caf::anon_send(self, Tick::value);
      });
    }
  }

  /// Returns the intents that have ended.
  std::vector<IntentId> add_routes(std::span<const Event> events) {
    std::vector<IntentId> ended;
    for (const Event& event : events) {
      const auto* fact = std::get_if<IntentEvent>(&event);
      if (fact == nullptr) continue;
      const IntentId id = rules::subject_of(*fact);
      if (std::holds_alternative<IntentCreated>(*fact)) router_.add_route(id, name_);
      if (rules::ends_intent(*fact)) ended.push_back(id);
    }
    return ended;
  }

  Core& core_;
  Router& router_;
  std::string name_;
  rules::Restored restored_;
  Children children_;
  std::unique_ptr<rules::Environment> rules_;

  std::deque<rules::RequestRef> inbox_;
  std::uint64_t received_ = 0;
  std::optional<rules::Async<rules::Decision>> step_;
  Instant alarm_ = never;
  bool is_ending_ = false;
};

}  // namespace

caf::actor spawn_environment(caf::actor_system& system, Core& core, Router& router,
                             std::string name, rules::Restored restored) {
  return system.spawn<EnvironmentActor>(&core, &router, std::move(name), std::move(restored));
}

}  // namespace dibs::actors
