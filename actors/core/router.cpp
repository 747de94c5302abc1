#include "actors/core/router.hpp"

#include <caf/actor_system.hpp>
#include <caf/send.hpp>

#include "actors/core/core.hpp"
#include "actors/core/environment_actor.hpp"

namespace dibs::actors {

Router::Route& Router::route_to(std::string_view environment, rules::Restored restored) {
  if (Route* route = find_in(environments_, environment)) return *route;
  ++running_;
  const std::string name{environment};
  Route& route = environments_[name];
  route.actor = spawn_environment(system_, core_, *this, name, std::move(restored));
  if (are_waits_ended_) caf::anon_send(route.actor, EndWaits::value);
  return route;
}

void Router::restore(persistence::Snapshot snapshot) {
  const std::lock_guard lock{mutex_};
  StringMap<rules::Restored> by_environment;
  for (IntentRef& intent : snapshot.live_intents) {
    if (intent->environment_id != default_environment)
      intents_[intent->id] = intent->environment_id;
    by_environment[intent->environment_id].intents.push_back(std::move(intent));
  }
  rules::PlanHomes& homes = core_.commons().plan_homes;
  for (WholePlan& plan : snapshot.running_plans) {
    const PlanRecord& record = plan.record;
    homes.move_in(record.plan_id, record.environment_id, homes.stamp(record.plan_id));
    by_environment[record.environment_id].plans.push_back(std::move(plan));
  }
  for (auto& [name, restored] : by_environment) route_to(name, std::move(restored));
}

std::string Router::environment_of(const rules::Request& request) const {
  const auto holder_of = [&](IntentId id) -> std::string_view {
    const std::string* name = find_in(intents_, id);
    return name == nullptr ? std::string_view{default_environment} : *name;
  };
  std::optional<std::string> plan_home;
  const auto environment = [&]<class Call>(const Call& call) -> std::string_view {
    if constexpr (requires { call.plan_id; }) {
      const auto& archived = request.archived_plan;
      const std::optional<std::string> id = archived ? archived->id : call.plan_id;
      if (id && (plan_home = core_.commons().plan_homes.home_of(*id))) return *plan_home;
      if (archived && archived->plan) return archived->plan->record.environment_id;
    }
    if constexpr (requires { call.exclude_intent_id; }) {
      // Without a named environment, it answers for an update of that intent, wherever it is.
      if (call.exclude_intent_id && call.environment_id == default_environment) {
        return holder_of(*call.exclude_intent_id);
      }
    }
    if constexpr (requires { std::string_view{call.environment_id}; }) return call.environment_id;
    if constexpr (std::is_same_v<Call, GetStatus>) {
      if (call.environment_id) return *call.environment_id;
    }
    if constexpr (requires { call.id; }) return holder_of(call.id);
    return default_environment;
  };
  return std::string{std::visit(environment, request.command)};
}

void Router::send(const rules::RequestRef& request) {
  std::unique_lock lock{mutex_};
  Route& route = route_to(environment_of(*request));
  ++route.sent;
  const caf::actor environment = route.actor;
  lock.unlock();
  caf::anon_send(environment, request);
}

std::vector<std::string> Router::environment_names() {
  const std::lock_guard lock{mutex_};
  std::vector<std::string> names{default_environment};
  for (const auto& [name, route] : environments_) {
    if (name != default_environment) names.push_back(name);
  }
  return names;
}

template <class Signal>
void Router::broadcast() {
  for (const auto& [name, route] : environments_) caf::anon_send(route.actor, Signal::value);
}

void Router::announce_closed_connection() {
  const std::lock_guard lock{mutex_};
  broadcast<ConnectionClosed>();
}

void Router::end_waits() {
  const std::lock_guard lock{mutex_};
  are_waits_ended_ = true;
  broadcast<EndWaits>();
}

void Router::end_environments() {
  std::unique_lock lock{mutex_};
  broadcast<End>();
  if (Stepper* stepper = core_.stepper()) {
    lock.unlock();
    stepper->run_until_idle();
    lock.lock();
  }
  ended_.wait(lock, [this] { return running_ == 0; });
  environments_.clear();
}

void Router::add_route(IntentId id, const std::string& environment) {
  const std::lock_guard lock{mutex_};
  intents_[id] = environment;
}

void Router::remove_route(IntentId id) {
  const std::lock_guard lock{mutex_};
  intents_.erase(id);
}

bool Router::retire(const std::string& environment, std::uint64_t received) {
  const std::lock_guard lock{mutex_};
  return environments_.at(environment).sent == received && environments_.erase(environment) == 1;
}

void Router::environment_has_ended() {
  const std::lock_guard lock{mutex_};
  if (--running_ == 0) ended_.notify_all();
}

}  // namespace dibs::actors
