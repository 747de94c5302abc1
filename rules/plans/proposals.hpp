#pragma once

#include "messages/plans/commands.hpp"
#include "messages/refusal.hpp"
#include "rules/plans/live_plan.hpp"

/// Decides what a call would do to a plan, without doing it: its intents have yet to agree.
namespace dibs::rules {

/// A task that is about to start, once its files are granted.
struct Work {
  TaskIndex task{};
  std::string agent;
  std::string id;
  std::string name;
  TaskPriority priority{};
  Files files;
};

Work work_of(TaskIndex task, const TaskRecord& record, std::string agent);

struct IntentEnding {
  IntentId intent;
  IntentStatus status{};
  std::optional<std::string> by;
};

struct Proposal {
  TaskIndex task{};
  std::vector<PlanChange> changes;
  /// The task is to be handed out, after the changes.
  std::optional<Work> start;
  /// That is for another agent than the caller, who may well be connected under that name.
  bool is_import = false;
  /// The task stops running.
  std::optional<IntentEnding> intent_ending;
};

/// Loads the empty `plan` with the call's tasks, and returns the changes that say so and the tasks
/// that are to start. After a refusal the plan is good for nothing.
Result<std::pair<std::vector<PlanChange>, std::vector<Work>>> load_new_plan(
    LivePlan& plan, PlanRecord record, std::vector<TaskFields> tasks);

Result<Proposal> propose_addition(const LivePlan& plan, TaskFields fields);
Result<Proposal> propose_update(const LivePlan& plan, UpdateTask call, Instant now);

TaskMoved hand_out(const LivePlan& plan, const Work& work, IntentId intent);

/// Takes a task back from an agent that has lost this intent, if it is still running under it.
std::optional<TaskMoved> take_back(const LivePlan& plan, TaskIndex task, IntentId intent);

}  // namespace dibs::rules
