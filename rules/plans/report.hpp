#pragma once

#include "messages/plans/commands.hpp"
#include "messages/refusal.hpp"
#include "rules/plans/live_plan.hpp"

/// Turns a live plan into the values that replies carry.
namespace dibs::rules {

Task describe_task(const TaskGraph& graph, TaskIndex task);

std::vector<DependencyResult> dependency_results(const TaskGraph& graph, TaskIndex task);

std::vector<std::string> ids_of(const TaskGraph& graph, std::span<const TaskIndex> tasks);

Result<PlanWithTasks> describe_plan(LivePlan& plan, const GetPlan& call, Instant now);

}  // namespace dibs::rules
