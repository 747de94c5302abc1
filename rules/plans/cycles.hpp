#pragma once

#include "rules/plans/task_graph.hpp"

/// Loops of dependencies. In each list a task depends on the next, and the last on the first.
namespace dibs::rules {

/// Some loop in the graph; empty if it has none.
std::vector<TaskIndex> find_any_cycle(const TaskGraph& graph);

/// The rest of a loop that `task`, new or not, would close if it depended on `dependencies` and
/// `dependents` depended on it; empty if none. It searches from both ends, and stops with the
/// smaller side, so that a chain can be built from either.
std::vector<TaskIndex> find_cycle_through(const TaskGraph& graph, TaskIndex task,
                                          std::span<const TaskIndex> dependencies,
                                          std::span<const TaskIndex> dependents);

}  // namespace dibs::rules
