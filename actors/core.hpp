#pragma once

#include "actors/engine.hpp"
#include "actors/loop.hpp"
#include "persistence/store.hpp"
#include "rules/commons.hpp"
#include "rules/request.hpp"

namespace dibs::actors {

class Desk;
class Feed;
class Guards;
class Handover;
class Router;

/// A call's way in and out: admission, then its environment, then the journal, then its reply.
class Core {
 public:
  explicit Core(EngineOptions options);
  ~Core();

  void submit(const rules::RequestRef& request);

  /// For a call that the engine makes itself, which needs no admission.
  void submit_inner(const rules::RequestRef& request);

  /// Sends a call that has been admitted to its environment.
  void route(const rules::RequestRef& request);

  void finish(rules::Request& request, Outcome outcome);
  /// Finishes a call whose store has failed.
  void fail(rules::Request& request);
  /// Finishes the call with the cause if `work` throws.
  void attempt(rules::Request& request, const std::function<void()>& work);
  /// Fills in what follows from the caller's worktree.
  void place(Caller& caller) const;
  [[nodiscard]] std::vector<std::string> environment_names() const;

  /// Journals an environment's decision, and gives its answers once that is synced.
  void commit(rules::Decision decision);

  /// To be called by an environment that has run out of work.
  void sync();

  void close_session(SessionId session);

  /// Returns once every call is answered and every actor has ended.
  void stop();

  rules::Commons& commons() { return commons_; }
  persistence::Store& store() { return *store_; }
  [[nodiscard]] const std::filesystem::path& worktree_of(const Caller& caller) const {
    return caller.worktree ? *caller.worktree : worktree_;
  }
  [[nodiscard]] Stepper* stepper() const { return options_.stepper; }
  Clock& clock() { return *options_.clock; }

 private:
  /// Says whether its sections are still to be qualified.
  [[nodiscard]] Result<bool> admit(rules::Request& request) const;
  void look_up(const rules::RequestRef& request);
  void list(const rules::RequestRef& request);
  void note_silence(std::vector<LastCall> last_calls);
  void gather_status(const rules::RequestRef& request);

  EngineOptions options_;
  std::filesystem::path worktree_;
  rules::Commons commons_;
  std::unique_ptr<Router> router_;
  std::unique_ptr<Feed> feed_;
  std::unique_ptr<persistence::Store> store_;
  std::unique_ptr<Desk> desk_;
  std::unique_ptr<Handover> handover_;
  std::unique_ptr<Guards> guards_;
  std::atomic<std::size_t> calls_in_flight_ = 0;
  std::atomic<bool> is_stopping_ = false;
  /// Every environment has journalled what fell due while the engine was down.
  std::atomic<bool> has_caught_up_ = false;
  /// Null on a host's own scheduler, whose threads must never wait for the disk.
  Loop* loop_ = nullptr;
  /// Last, so that its thread has ended before anything that it uses is destroyed.
  std::unique_ptr<Loop> own_loop_;
};

}  // namespace dibs::actors
