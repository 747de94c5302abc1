#pragma once

#include <caf/event_based_actor.hpp>

#include "messages/invariant.hpp"

namespace dibs::actors {

/// An actor for which a stray message, an error or an exception is a bug. Left to itself, CAF would
/// print to stdout or end that one actor, and leave its callers waiting for ever.
class StrictActor : public caf::event_based_actor {
 public:
  explicit StrictActor(caf::actor_config& config) : caf::event_based_actor(config) {
    set_default_handler([](caf::scheduled_actor*, caf::message_view&) -> caf::result<caf::message> {
      invariant_failed("an actor knows each message that it gets", __FILE__, __LINE__);
    });
    set_error_handler([](caf::scheduled_actor*, caf::error&) {
      invariant_failed("no actor gets an error", __FILE__, __LINE__);
    });
    set_exception_handler(
        [](caf::scheduled_actor*, std::exception_ptr&) -> caf::error { std::terminate(); });
  }
};

}  // namespace dibs::actors
