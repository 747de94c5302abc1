#pragma once

#include "messages/intents/values.hpp"

namespace dibs {

enum class TaskStatus : std::uint8_t {
  pending,
  blocked,
  in_progress,
  completed,
  failed,
  cancelled
};
constexpr auto names_of(TaskStatus) {
  return std::to_array<std::string_view>(
      {"pending", "blocked", "in-progress", "completed", "failed", "cancelled"});
}
constexpr auto other_spellings_of(TaskStatus) {
  return std::array{std::pair{std::string_view{"skipped"}, TaskStatus::cancelled}};
}

constexpr bool is_finished(TaskStatus status) {
  return status == TaskStatus::completed || status == TaskStatus::cancelled;
}

/// Lower goes first.
enum class TaskPriority : std::uint8_t { critical, high, medium, low };
constexpr auto names_of(TaskPriority) {
  return std::to_array<std::string_view>({"critical", "high", "medium", "low"});
}

enum class PlanStatus : std::uint8_t { pending, in_progress, completed, failed };
constexpr auto names_of(PlanStatus) {
  return std::to_array<std::string_view>({"pending", "in-progress", "completed", "failed"});
}

enum class BlockReason : std::uint8_t { waiting, failed, cancelled, unknown };
constexpr auto names_of(BlockReason) {
  return std::to_array<std::string_view>({"waiting", "failed", "cancelled", "unknown"});
}

struct Blocker {
  std::string dependency;
  BlockReason reason{};
};
BOOST_DESCRIBE_STRUCT(Blocker, (), (dependency, reason))

/// What a task's author says of it.
struct TaskTerms {
  std::string id;
  std::string name;
  std::optional<std::string> description;
  TaskPriority priority = TaskPriority::medium;
  std::optional<std::string> task_type;
  /// Minutes.
  std::optional<double> estimated_time;
  OptionalList<FileEntry> files;

  bool operator==(const TaskTerms&) const = default;
};
BOOST_DESCRIBE_STRUCT(TaskTerms, (),
                      (id, name, description, priority, task_type, estimated_time, files))

struct Task : TaskTerms {
  TaskStatus status{};
  std::optional<std::string> assigned_to;
  /// Ids; one that no task answers to yet is shown as it was given.
  std::vector<std::string> dependencies;
  std::optional<std::string> result;
  OptionalList<Blocker> blocked_by;
  std::optional<IntentId> intent_id;
  /// How often it was handed out.
  int attempts = 0;
};
BOOST_DESCRIBE_STRUCT(Task, (TaskTerms),
                      (status, assigned_to, dependencies, result, blocked_by, intent_id, attempts))

/// What a plan's author says of it.
struct PlanTerms {
  std::string plan_id;
  std::string name;
  std::optional<std::string> description;
  std::optional<std::string> agent_id;
  std::optional<std::string> agent_name;
  std::string environment_id;
  Instant created_at;
};
BOOST_DESCRIBE_STRUCT(PlanTerms, (),
                      (plan_id, name, description, agent_id, agent_name, environment_id,
                       created_at))

struct Plan : PlanTerms {
  PlanStatus status{};
  Tally<TaskStatus> counts;
  Instant updated_at;
};
BOOST_DESCRIBE_STRUCT(Plan, (PlanTerms), (status, counts, updated_at))

}  // namespace dibs
