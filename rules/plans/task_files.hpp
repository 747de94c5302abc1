#pragma once

#include "rules/intents/calls.hpp"
#include "rules/plans/proposals.hpp"

namespace dibs::rules {

/// What is in the way of a task's files.
struct FileCheck {
  Footprint footprint;
  Findings findings;
  Identity identity;
};

/// A task that is imported as running is for an agent whose connection is not the caller's.
inline Caller on_behalf(const Caller& importer) {
  return {.worktree_key = importer.worktree_key, .checkout = importer.checkout};
}

/// The intents' side of starting and stopping tasks.
class TaskFiles {
 public:
  TaskFiles(std::string environment, Queue& queue, Commons& commons, Turn& turn)
      : environment_(std::move(environment)), queue_(queue), commons_(commons), turn_(turn) {}

  Async<FileCheck> check(const Work& work, const Caller& caller) const;

  /// Requires that the check found the files blocked.
  [[nodiscard]] Overlap overlap(const Work& work, const FileCheck& check) const;
  [[nodiscard]] Refusal refusal(const Work& work, const FileCheck& check) const;

  /// Refuses tasks of different agents that are to start together, if their files conflict.
  static Problem check_among_themselves(std::span<const Work> works,
                                        std::span<const FileCheck> checks);

  /// Requires that the check found them free. `terms` gives the expiry.
  IntentId grant(const Work& work, FileCheck& check, const std::string& plan_id,
                 const Caller& caller, const ClaimNext& terms = {});

  /// Does nothing if the intent has ended already.
  void end(IntentId intent, IntentStatus ending, const std::optional<std::string>& by);

 private:
  std::string environment_;
  Queue& queue_;
  Commons& commons_;
  Turn& turn_;
};

}  // namespace dibs::rules
