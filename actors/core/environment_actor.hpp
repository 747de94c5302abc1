#pragma once

#include <caf/actor.hpp>
#include <caf/allowed_unsafe_message_type.hpp>
#include <caf/atom.hpp>

#include "rules/request.hpp"

namespace dibs::actors {

class Core;
class Router;

/// Some owner may now be gone sooner than the environment expected.
using ConnectionClosed = caf::atom_constant<caf::atom("closed")>;
using EndWaits = caf::atom_constant<caf::atom("end_waits")>;
using End = caf::atom_constant<caf::atom("end")>;

/// Starts the actor that puts one environment's requests in order and decides them one at a time,
/// with the help of its path and plan actors. It takes `rules::RequestRef` and the signals above.
caf::actor spawn_environment(caf::actor_system& system, Core& core, Router& router,
                             std::string name, rules::Restored restored);

}  // namespace dibs::actors

CAF_ALLOW_UNSAFE_MESSAGE_TYPE(dibs::rules::RequestRef)
