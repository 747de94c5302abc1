#pragma once

#include "messages/intents/commands.hpp"
#include "messages/plans/values.hpp"

/// The plan calls and their replies. messages/plans/tools.hpp describes each field.
namespace dibs {

struct PlanWithTasks : Plan {
  PageItems<Task> tasks;
  /// For `GetPlan`, also after a `CreatePlan`.
  std::optional<std::string> next_cursor;
  /// The first ready tasks, in the order in which they would be handed out.
  std::vector<std::string> ready;
  std::vector<std::string> critical_path;
  OptionalList<std::string> shortened;
};
BOOST_DESCRIBE_STRUCT(PlanWithTasks, (Plan), (tasks, next_cursor, ready, critical_path, shortened))

struct TaskInBrief {
  std::string id;
  std::string name;
  TaskStatus status{};
};
BOOST_DESCRIBE_STRUCT(TaskInBrief, (), (id, name, status))

struct PlanInBrief : Plan {
  std::vector<TaskInBrief> tasks;
  OptionalList<std::string> shortened;
};
BOOST_DESCRIBE_STRUCT(PlanInBrief, (Plan), (tasks, shortened))

struct PlanPage {
  PageItems<PlanInBrief> plans;
  std::optional<std::string> next_cursor;
};
BOOST_DESCRIBE_STRUCT(PlanPage, (), (plans, next_cursor))

struct UpdatedTask : Task {
  /// The tasks that this call made ready.
  std::vector<std::string> unblocked;
};
BOOST_DESCRIBE_STRUCT(UpdatedTask, (Task), (unblocked))

struct DependencyResult {
  std::string id;
  std::string name;
  std::optional<std::string> result;
};
BOOST_DESCRIBE_STRUCT(DependencyResult, (), (id, name, result))

enum class IdleReason : std::uint8_t { done, waiting, stuck };
constexpr auto names_of(IdleReason) {
  return std::to_array<std::string_view>({"done", "waiting", "stuck"});
}

/// A task with its intent, or the reason why there is none.
struct Handout {
  std::optional<Task> task;
  std::optional<IntentReply> intent;
  std::optional<std::vector<DependencyResult>> dependency_results;
  std::optional<IdleReason> reason;
  std::optional<std::string> message;
};
BOOST_DESCRIBE_STRUCT(Handout, (), (task, intent, dependency_results, reason, message))

struct DeletedPlan {
  std::string plan_id;
  bool deleted = true;
};
BOOST_DESCRIBE_STRUCT(DeletedPlan, (), (plan_id, deleted))

/// A new task, which needs a name, or the fields of one to change.
struct TaskFields {
  std::optional<std::string> id;
  std::optional<std::string> name;
  std::optional<std::string> description;
  std::optional<TaskPriority> priority;
  std::optional<std::string> task_type;
  std::optional<TaskStatus> status;
  std::optional<std::string> assigned_to;
  std::optional<double> estimated_time;
  std::optional<std::vector<std::string>> dependencies;
  std::optional<Files> files;
  std::optional<std::string> result;
};

struct CreatePlan {
  using Reply = PlanWithTasks;
  std::string name;
  std::optional<std::string> plan_id;
  std::vector<TaskFields> tasks;
  std::optional<std::string> description;
  std::optional<std::string> agent_id;
  std::optional<std::string> agent_name;
  PlanStatus status = PlanStatus::pending;
  std::string environment_id = default_environment;
  std::optional<std::string> request_id;
};

struct AddTask {
  using Reply = Task;
  std::string plan_id;
  TaskFields task;
  std::optional<std::string> request_id;
};

struct ListPlans {
  using Reply = PlanPage;
  std::vector<PlanStatus> status;
  int limit = limits::default_page_items;
  std::optional<std::string> cursor;
};

struct GetPlan {
  using Reply = PlanWithTasks;
  std::string plan_id;
  std::vector<TaskStatus> status;
  int limit = limits::default_page_items;
  std::optional<std::string> cursor;
};

struct UpdatePlan {
  using Reply = Plan;
  std::string plan_id;
  std::optional<std::string> name;
  std::optional<std::string> description;
  std::optional<PlanStatus> status;
  std::optional<std::string> agent_id;
  std::optional<std::string> agent_name;
  std::optional<std::string> request_id;
};

struct UpdateTask {
  using Reply = UpdatedTask;
  std::string plan_id;
  std::string task_id;
  TaskFields task;
  std::optional<std::string> agent_id;
  bool force = false;
  std::optional<std::string> request_id;
};

struct ClaimNext {
  using Reply = Handout;
  std::string plan_id;
  std::string agent_id;
  std::optional<std::string> task_id;
  double wait_seconds = 0;
  bool auto_expire = false;
  double max_auto_expire_minutes = 60;
  std::optional<std::string> request_id;
};

struct DeletePlan {
  using Reply = DeletedPlan;
  std::string plan_id;
  std::optional<std::string> request_id;
};

}  // namespace dibs
