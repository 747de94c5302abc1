#pragma once

#include "actors/core/loop.hpp"
#include "actors/engine_options.hpp"
#include "analysis/fresh_edits.hpp"
#include "analysis/git/repository.hpp"
#include "persistence/store.hpp"
#include "rules/commons.hpp"
#include "rules/request.hpp"

namespace dibs::actors {

class Handover;
class Router;

/// An admitted call's way on: to its environment, then the journal, then its reply.
class Core {
 public:
  /// `on_append` is called once reads can see more events.
  Core(EngineOptions options, std::function<void()> on_append);
  ~Core();

  /// Counts a call as in flight. If it may not come in, it is finished and this returns false.
  [[nodiscard]] bool enter(rules::Request& request);

  /// Sends a call that has entered to its environment.
  void route(const rules::RequestRef& request);

  /// Does both for a call that the engine makes itself, which is never turned away.
  void submit_inner(const rules::RequestRef& request);

  /// Journals an environment's decision, and gives its answers once that is synced.
  void commit(rules::Decision decision);

  /// To be called by an environment that has run out of work.
  void sync();

  void finish(rules::Request& request, Outcome&& outcome);
  /// Finishes a call whose store has failed.
  void fail(rules::Request& request);
  /// Finishes the call with the cause if `work` throws.
  void attempt(rules::Request& request, const std::function<void()>& work);

  /// Fills in what follows from the caller's worktree.
  void place(Caller& caller) const;
  /// To be called with each list of files that is about to be claimed.
  void note_claim(const Files& files, const std::filesystem::path& worktree);
  void close_session(SessionId session);

  /// The steps of stopping, in order. The first also ends all waits.
  void refuse_calls();
  void wait_for_calls();
  void close();

  [[nodiscard]] std::vector<std::string> environment_names() const;
  [[nodiscard]] const std::filesystem::path& worktree_of(const Caller& caller) const {
    return caller.worktree ? *caller.worktree : location_.worktree;
  }
  [[nodiscard]] const std::filesystem::path& store_directory() const { return location_.store; }
  [[nodiscard]] Stepper* stepper() const { return options_.stepper; }
  rules::Commons& commons() { return commons_; }
  persistence::Store& store() { return *store_; }
  analysis::FreshEdits& fresh_edits() { return fresh_edits_; }
  Handover& handover() { return *handover_; }
  caf::actor_system& system() { return *options_.system; }
  Clock& clock() { return *options_.clock; }

 private:
  void restore(persistence::Snapshot snapshot);
  void look_up(const rules::RequestRef& request);
  void note_silence(std::vector<LastCall> last_calls);

  EngineOptions options_;
  analysis::Location location_;
  rules::Commons commons_;
  analysis::FreshEdits fresh_edits_;
  std::unique_ptr<Router> router_;
  std::unique_ptr<persistence::Store> store_;
  std::unique_ptr<Handover> handover_;
  std::atomic<std::size_t> calls_in_flight_ = 0;
  std::atomic<bool> is_stopping_ = false;
  /// Null on a host's own scheduler, whose threads must never wait for the disk.
  Loop* loop_ = nullptr;
  /// Last, so that its thread has ended before anything that it uses is destroyed.
  std::unique_ptr<Loop> own_loop_;
};

}  // namespace dibs::actors
