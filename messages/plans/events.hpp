#pragma once

#include "messages/plans/values.hpp"

/// Plans as stored, and what can happen to them. The order of fields and alternatives is the stored
/// format.
namespace dibs {

struct PlanRecord : PlanTerms {
  PlanSerial serial;
  /// As it was given. It shows until work begins, and for as long as it is `completed` or `failed`.
  PlanStatus given_status{};
};
BOOST_DESCRIBE_STRUCT(PlanRecord, (PlanTerms), (serial, given_status))

/// What follows from a plan's tasks, so that a list of plans need not load them.
struct PlanProgress {
  Instant updated_at;
  /// A task has started or ended.
  bool has_begun = false;
  Tally<TaskStatus> counts;
  std::vector<TaskStatus> first_statuses;
};
BOOST_DESCRIBE_STRUCT(PlanProgress, (), (updated_at, has_begun, counts, first_statuses))

struct Dependency {
  /// The task's id, or until it is resolved, the id or name that was given.
  std::string text;
  std::optional<TaskIndex> task;

  bool operator==(const Dependency&) const = default;
};
BOOST_DESCRIBE_STRUCT(Dependency, (), (text, task))

/// The part of a task that changes as it is worked on.
struct TaskState {
  /// `pending` here includes waiting for dependencies, and `blocked` means held by hand.
  TaskStatus status{};
  std::optional<std::string> assigned_to;
  /// Whose it was before any hand-out, and is again when it returns to `pending`.
  std::optional<std::string> meant_for;
  std::optional<IntentId> intent_id;
  int attempts = 0;
  /// Agents that it was taken from, whose late results are refused.
  std::vector<std::string> former_agents;
  std::optional<std::string> result;

  bool operator==(const TaskState&) const = default;
};
BOOST_DESCRIBE_STRUCT(TaskState, (),
                      (status, assigned_to, meant_for, intent_id, attempts, former_agents, result))

struct TaskRecord : TaskTerms {
  std::vector<Dependency> dependencies;
  TaskState state;
};
BOOST_DESCRIBE_STRUCT(TaskRecord, (TaskTerms), (dependencies, state))

struct StoredPlan {
  PlanRecord record;
  PlanProgress progress;
};
BOOST_DESCRIBE_STRUCT(StoredPlan, (), (record, progress))

/// A plan with all its tasks, as the history hands it back.
struct WholePlan : StoredPlan {
  std::vector<TaskRecord> tasks;
};

/// Made or changed.
struct PlanWritten {
  static constexpr std::string_view event_type = "plan_written";
  std::shared_ptr<const PlanRecord> record;
};
BOOST_DESCRIBE_STRUCT(PlanWritten, (), (record))

/// Added, or changed in more than its state.
struct TaskWritten {
  static constexpr std::string_view event_type = "task_written";
  TaskIndex task{};
  std::shared_ptr<const TaskRecord> record;
};
BOOST_DESCRIBE_STRUCT(TaskWritten, (), (task, record))

struct TaskMoved {
  static constexpr std::string_view event_type = "task_moved";
  TaskIndex task{};
  std::shared_ptr<const TaskState> state;
};
BOOST_DESCRIBE_STRUCT(TaskMoved, (), (task, state))

/// The task that a dependency names has arrived.
struct DependencyResolved {
  static constexpr std::string_view event_type = "dependency_resolved";
  TaskIndex task{};
  std::uint32_t position{};
  Dependency dependency;
};
BOOST_DESCRIBE_STRUCT(DependencyResolved, (), (task, position, dependency))

using PlanChange = std::variant<PlanWritten, TaskWritten, TaskMoved, DependencyResolved>;

/// All that one call, or one intent's end, did to a plan.
struct PlanChanged {
  static constexpr std::string_view event_type = "plan_changed";
  PlanSerial plan;
  std::vector<PlanChange> changes;
  PlanProgress progress;
};
BOOST_DESCRIBE_STRUCT(PlanChanged, (), (plan, changes, progress))

struct PlanDeleted {
  static constexpr std::string_view event_type = "plan_deleted";
  PlanSerial plan;
  Instant at;
};
BOOST_DESCRIBE_STRUCT(PlanDeleted, (), (plan, at))

}  // namespace dibs
