#pragma once

#include "actors/changes/repository_actor.hpp"
#include "actors/changes/shared.hpp"

namespace dibs::actors {

class ChangeCalls;

/// Takes the calls that need a worktree to workers, by way of its repository actor. Safe on any
/// thread.
class Desk {
 public:
  explicit Desk(Core& core);

  static bool handles(const Command& command);
  void submit(const rules::RequestRef& request);

  /// Finishes the request with what `work` returns, once the caller's worktree is free for it.
  void finish_with(const rules::RequestRef& request, std::function<Reply(ChangeCalls&)> work);

  /// Sends the call on to its environment once its section names are qualified, which takes
  /// parsing.
  void qualify_and_route(const rules::RequestRef& request);

 private:
  void dispatch(const rules::RequestRef& request);
  void run(const rules::RequestRef& request, analysis::Workspace& workspace);
  void wait_then_promote(const rules::RequestRef& request, IntentId change,
                         std::vector<Notice> notices);
  std::function<void(WorkspaceJob)> repository_of(const std::filesystem::path& top);

  DeskShared shared_;
  std::mutex mutex_;
  std::map<std::filesystem::path, std::function<void(WorkspaceJob)>> repositories_;
  /// Last, so that its jobs have ended before what they use is destroyed.
  WorkerPool pool_{8, shared_.core.stepper()};
};

}  // namespace dibs::actors
