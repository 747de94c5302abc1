#pragma once

#include "actors/core/engine_port.hpp"
#include "actors/guards/guards.hpp"
#include "rules/guards/editor.hpp"

namespace dibs::actors {

/// Answers one hook, on a worker thread. It blocks on git, the disk and the environments.
class HookCall {
 public:
  HookCall(Guards& guards, rules::RequestRef request);

  void answer();

 private:
  /// The files of one edit that lie in one worktree.
  struct Edit {
    Caller caller;
    std::vector<std::string> paths;
  };

  // editing.cpp
  void guard_edit();
  [[nodiscard]] std::vector<Edit> guarded_files() const;
  [[nodiscard]] std::optional<std::string> check_scope(const Edit& edit) const;

  // commands.cpp
  void start_command();
  /// Returns the files that it has certainly changed, of those that others hold.
  std::vector<std::string> finish_command();
  void guard_commit();

  // hook_call.cpp
  void announce_call();
  void end_claims(bool with_sub_agents);
  void find_holders(std::vector<rules::Target>& targets, bool in_default_too = true);
  [[nodiscard]] Caller caller_in(const std::filesystem::path& worktree) const;
  [[nodiscard]] const std::filesystem::path& worktree() const {
    return core_.worktree_of(engine_.caller());
  }
  /// Its hook has done all that needs its disk, or nobody does.
  [[nodiscard]] bool is_visitor() const { return request_->caller.visitor != nullptr; }
  [[nodiscard]] rules::Presence presence() const {
    return {editor_.identity, is_visitor() ? request_->caller.visitor->place : worktree().native(),
            hook_.agent};
  }
  [[nodiscard]] const std::string& command_key() const {
    return hook_.use_id.empty() ? hook_.input : hook_.use_id;
  }

  Guards& guards_;
  Core& core_;
  rules::RequestRef request_;
  const Guard& hook_;
  rules::Editor editor_;
  /// Its caller is in the worktree where the agent works.
  EnginePort engine_;
  Ruling ruling_;
};

}  // namespace dibs::actors
