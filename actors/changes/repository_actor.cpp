#include "actors/changes/repository_actor.hpp"

#include <caf/actor_system.hpp>
#include <caf/send.hpp>

#include "actors/core/strict_actor.hpp"

CAF_ALLOW_UNSAFE_MESSAGE_TYPE(dibs::actors::WorkspaceJob)

namespace dibs::actors {
namespace {

using JobDone = caf::atom_constant<caf::atom("job_done")>;

class RepositoryActor final : public StrictActor {
 public:
  RepositoryActor(caf::actor_config& config, WorkerPool* pool,
                  std::shared_ptr<analysis::Workspace> workspace)
      : StrictActor(config), pool_(*pool), workspace_(std::move(workspace)) {}

  caf::behavior make_behavior() override {
    return {
        [this](WorkspaceJob& job) {
          jobs_.push_back(std::move(job));
          if (jobs_.size() == 1) start_first();
        },
        [this](JobDone) {
          jobs_.pop_front();
          if (!jobs_.empty()) start_first();
        },
    };
  }

 private:
  void start_first() {
    pool_.post([job = std::move(jobs_.front()), workspace = workspace_,
                self = caf::actor_cast<caf::actor>(this)] {
      job(*workspace);
      caf::anon_send(self, JobDone::value);
    });
  }

  WorkerPool& pool_;
  std::shared_ptr<analysis::Workspace> workspace_;
  /// The first is running.
  std::deque<WorkspaceJob> jobs_;
};

}  // namespace

std::function<void(WorkspaceJob)> spawn_repository(caf::actor_system& system, WorkerPool& pool,
                                                   std::shared_ptr<analysis::Workspace> workspace) {
  return [actor = system.spawn<RepositoryActor, caf::hidden>(&pool, std::move(workspace))](
             WorkspaceJob job) { caf::anon_send(actor, std::move(job)); };
}

}  // namespace dibs::actors
