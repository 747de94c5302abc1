#pragma once

#include <caf/actor.hpp>

#include <condition_variable>
#include <mutex>

#include "persistence/history.hpp"
#include "rules/hash_map.hpp"
#include "rules/request.hpp"

namespace dibs::actors {

class Core;

/// Finds each call's environment actor, starting it if need be. Calls that name an intent or a plan
/// that is not live go to the default environment, the only one that stays when it is empty. Safe
/// on any thread.
class Router {
 public:
  Router(Core& core, caf::actor_system& system) : core_(core), system_(system) {}

  void restore(persistence::Snapshot snapshot);
  void send(const rules::RequestRef& request);
  /// Those that are running, and the default.
  std::vector<std::string> environment_names();
  void announce_closed_connection();
  void end_waits();
  /// Blocks until every environment actor is gone.
  void end_environments();

  // The rest is for environment actors.

  void add_route(IntentId id, const std::string& environment);
  void remove_route(IntentId id);
  /// Lets an empty environment go, unless more than the `received` calls were sent to it.
  bool retire(const std::string& environment, std::uint64_t received);
  void environment_has_ended();

 private:
  struct Route {
    caf::actor actor;
    std::uint64_t sent = 0;
  };

  Route& route_to(std::string_view environment, rules::Restored restored = {});
  [[nodiscard]] std::string environment_of(const rules::Request& request) const;
  template <class Signal>
  void broadcast();

  Core& core_;
  caf::actor_system& system_;

  std::mutex mutex_;
  std::condition_variable ended_;
  StringMap<Route> environments_;
  /// Live intents outside the default environment.
  HashMap<IntentId, std::string> intents_;
  std::size_t running_ = 0;
  bool are_waits_ended_ = false;
};

}  // namespace dibs::actors
