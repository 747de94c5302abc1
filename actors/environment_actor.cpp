#include "actors/environment_actor.hpp"

#include <caf/actor_system.hpp>
#include <caf/send.hpp>

#include <deque>

#include "actors/core.hpp"
#include "actors/path_actor.hpp"
#include "actors/router.hpp"
#include "actors/strict_actor.hpp"
#include "rules/environment.hpp"
#include "rules/intents/lifecycle.hpp"

namespace dibs::actors {
namespace {

using Tick = caf::atom_constant<caf::atom("tick")>;

class EnvironmentActor final : public StrictActor, rules::PathHost {
 public:
  EnvironmentActor(caf::actor_config& config, Core* core, Router* router, std::string name,
                   std::vector<IntentRef> restored)
      : StrictActor(config),
        core_(*core),
        router_(*router),
        name_(std::move(name)),
        restored_(std::move(restored)),
        rules_(
            std::make_unique<rules::Environment>(static_cast<PathHost&>(*this), core->commons())) {}

  caf::behavior make_behavior() override {
    rules_->restore(std::exchange(restored_, {}), core_.clock().now());
    send(this, Tick::value);
    return {
        [this](rules::RequestRef& request) {
          ++received_;
          take(std::move(request));
        },
        [this](PathReply& reply) {
          inquiries_[reply.number].answer = std::move(reply.answer);
          if (--unanswered_ > 0) return;
          asker_.resume();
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
    paths_.clear();
    router_.environment_has_ended();
  }

 private:
  /// A null request is a tick.
  void take(rules::RequestRef request) {
    inbox_.push_back(std::move(request));
    proceed();
  }

  /// Decides until the inbox is empty, or a step has to wait for its paths.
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
    if (!decision.events.empty() || !decision.answers.empty() || !decision.lookups.empty()) {
      core_.commit(std::move(decision));
    }
    for (const IntentId id : ended) router_.remove_route(id);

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

  rules::PathHandle open_path(const rules::PathChange& first) override {
    if (free_handles_.empty()) {
      free_handles_.push_back(static_cast<rules::PathHandle>(paths_.size()));
      paths_.emplace_back();
    }
    const rules::PathHandle handle = free_handles_.back();
    free_handles_.pop_back();
    actor_of(handle) = spawn_path(system(), first);
    return handle;
  }

  void tell(rules::PathHandle path, rules::PathChange change) override {
    send(actor_of(path), std::move(change));
  }

  void close_path(rules::PathHandle path) override {
    actor_of(path) = nullptr;
    free_handles_.push_back(path);
  }

  void ask(std::span<rules::PathInquiry> inquiries, std::coroutine_handle<> asker) override {
    inquiries_ = inquiries;
    unanswered_ = inquiries.size();
    asker_ = asker;
    for (std::size_t i = 0; i < inquiries.size(); ++i) {
      send(actor_of(inquiries[i].path), PathRequest{i, inquiries[i].question});
    }
  }

  caf::actor& actor_of(rules::PathHandle path) { return paths_[static_cast<std::size_t>(path)]; }

  Core& core_;
  Router& router_;
  std::string name_;
  std::vector<IntentRef> restored_;
  std::unique_ptr<rules::Environment> rules_;

  std::deque<rules::RequestRef> inbox_;
  std::uint64_t received_ = 0;
  std::optional<rules::Async<rules::Decision>> step_;
  Instant alarm_ = never;
  bool is_ending_ = false;

  std::vector<caf::actor> paths_;
  std::vector<rules::PathHandle> free_handles_;
  std::span<rules::PathInquiry> inquiries_;
  std::size_t unanswered_ = 0;
  std::coroutine_handle<> asker_;
};

}  // namespace

caf::actor spawn_environment(caf::actor_system& system, Core& core, Router& router,
                             std::string name, std::vector<IntentRef> restored) {
  return system.spawn<EnvironmentActor>(&core, &router, std::move(name), std::move(restored));
}

}  // namespace dibs::actors
