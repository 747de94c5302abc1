#pragma once

#include "messages/plans/events.hpp"

/// What follows from stored records alone, for a live plan and for the history alike.
namespace dibs::rules {

inline constexpr std::size_t tasks_in_brief = 20;

/// The only code that changes a task.
inline void evolve(TaskRecord& task, const TaskWritten& written) {
  task = *written.record;
}
inline void evolve(TaskRecord& task, const TaskMoved& moved) {
  task.state = *moved.state;
}
inline void evolve(TaskRecord& task, const DependencyResolved& resolved) {
  task.dependencies.at(resolved.position) = resolved.dependency;
}

inline bool is_stopped(const PlanRecord& plan) {
  return plan.given_status == PlanStatus::completed || plan.given_status == PlanStatus::failed;
}

inline bool is_all_finished(const Tally<TaskStatus>& counts) {
  return counts[TaskStatus::completed] + counts[TaskStatus::cancelled] == counts.total();
}

inline PlanStatus status_of(const StoredPlan& plan) {
  const auto& counts = plan.progress.counts;
  if (is_stopped(plan.record) || !plan.progress.has_begun) return plan.record.given_status;
  if (is_all_finished(counts)) return PlanStatus::completed;
  const bool can_move = counts[TaskStatus::pending] + counts[TaskStatus::in_progress] > 0;
  return counts[TaskStatus::failed] > 0 && !can_move ? PlanStatus::failed : PlanStatus::in_progress;
}

inline Plan present(const StoredPlan& plan) {
  return {plan.record, status_of(plan), plan.progress.counts, plan.progress.updated_at};
}

}  // namespace dibs::rules
