#include "actors/core/path_actor.hpp"

#include <caf/actor_system.hpp>

#include "actors/core/strict_actor.hpp"

namespace dibs::actors {
namespace {

class PathActor final : public StrictActor {
 public:
  PathActor(caf::actor_config& config, const rules::PathChange& first)
      : StrictActor(config), queue_(first) {}

  caf::behavior make_behavior() override {
    return {
        [this](const rules::PathChange& change) { queue_.apply(change); },
        [this](const PathRequest& request) {
          send(caf::actor_cast<caf::actor>(current_sender()),
               PathReply{request.number, queue_.answer(request.question)});
        },
    };
  }

 private:
  rules::PathQueue queue_;
};

}  // namespace

caf::actor spawn_path(caf::actor_system& system, const rules::PathChange& first) {
  return system.spawn<PathActor, caf::hidden>(first);
}

}  // namespace dibs::actors
