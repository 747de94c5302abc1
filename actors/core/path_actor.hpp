#pragma once

#include <caf/actor.hpp>
#include <caf/allowed_unsafe_message_type.hpp>

#include "rules/paths/path_queue.hpp"

namespace dibs::actors {

/// From an environment to a path, which sends a `PathReply` with the same number.
struct PathRequest {
  std::size_t number;
  rules::PathQuestion question;
};

struct PathReply {
  std::size_t number;
  rules::PathAnswer answer;
};

/// Starts the actor that owns one path's holders, waiters and deadlines. It takes `PathChange` and
/// `PathRequest`, holds no timer or handle, and ends when its environment drops it.
caf::actor spawn_path(caf::actor_system& system, const rules::PathChange& first);

}  // namespace dibs::actors

CAF_ALLOW_UNSAFE_MESSAGE_TYPE(dibs::rules::PathChange)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(dibs::actors::PathRequest)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(dibs::actors::PathReply)
