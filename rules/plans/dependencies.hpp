#pragma once

#include "messages/refusal.hpp"
#include "messages/tools/place.hpp"
#include "rules/plans/task_graph.hpp"

/// From the ids and names that callers give to the edges of the graph.
namespace dibs::rules {

/// Resolves the dependencies of a task that is not in the graph yet, or is about to change: by id,
/// else by name. It sets those of `record` if `given` is there, and returns the changes that
/// resolve other tasks' dependencies to this one.
Result<std::vector<PlanChange>> connect(const TaskGraph& graph, TaskIndex task, TaskRecord& record,
                                        const std::optional<std::vector<std::string>>& given,
                                        const tools::Place& place);

/// The same for one of the tasks of a new plan, all of which are in `graph`.
Result<std::vector<Dependency>> resolve_in(const TaskGraph& graph, TaskIndex task,
                                           const std::vector<std::string>& given,
                                           const tools::Place& place);

Refusal closes_a_loop(std::vector<std::string> ids);

}  // namespace dibs::rules
