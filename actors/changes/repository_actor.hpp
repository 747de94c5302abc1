#pragma once

#include <functional>
#include <memory>

#include "actors/core/worker_pool.hpp"

namespace caf {
class actor_system;
}
namespace dibs::analysis {
class Workspace;
}

namespace dibs::actors {

using WorkspaceJob = std::function<void(analysis::Workspace&)>;

/// Starts the actor that owns one worktree's analysis, and returns the way to give it jobs. It runs
/// them one at a time, in order, on the pool: never on the thread that decides claims.
std::function<void(WorkspaceJob)> spawn_repository(caf::actor_system& system, WorkerPool& pool,
                                                   std::shared_ptr<analysis::Workspace> workspace);

}  // namespace dibs::actors
