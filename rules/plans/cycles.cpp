#include "rules/plans/cycles.hpp"

#include <algorithm>

namespace dibs::rules {
namespace {

/// A breadth-first search that remembers its way back.
struct Search {
  HashMap<TaskIndex, TaskIndex> came_from;
  std::vector<TaskIndex> found;
  std::size_t next = 0;
  std::size_t effort = 0;

  void reach(TaskIndex task, TaskIndex from) {
    ++effort;
    if (came_from.emplace(task, from).second) found.push_back(task);
  }

  /// From `task` back to where the search began.
  [[nodiscard]] std::vector<TaskIndex> way_back(TaskIndex task, TaskIndex origin) const {
    std::vector<TaskIndex> way;
    for (; task != origin; task = came_from.at(task)) way.push_back(task);
    return way;
  }
};

}  // namespace

std::vector<TaskIndex> find_any_cycle(const TaskGraph& graph) {
  std::vector<bool> is_left(graph.size(), true);
  for (const TaskIndex task : graph.dependents_first()) is_left[task] = false;
  const auto first = std::find(is_left.begin(), is_left.end(), true);
  if (first == is_left.end()) return {};

  // Whatever is left has a dependent that is left, so this walk must meet itself.
  std::vector<TaskIndex> walk;
  HashSet<TaskIndex> seen;
  auto task = static_cast<TaskIndex>(first - is_left.begin());
  while (seen.insert(task).second) {
    walk.push_back(task);
    const auto dependents = graph.dependents(task);
    task =
        *std::ranges::find_if(dependents, [&](TaskIndex dependent) { return is_left[dependent]; });
  }
  walk.erase(walk.begin(), std::ranges::find(walk, task));
  std::reverse(walk.begin() + 1, walk.end());
  return walk;
}

std::vector<TaskIndex> find_cycle_through(const TaskGraph& graph, TaskIndex task,
                                          std::span<const TaskIndex> dependencies,
                                          std::span<const TaskIndex> dependents) {
  if (dependencies.empty() || dependents.empty()) return {};
  Search down;
  Search up;
  for (const TaskIndex dependency : dependencies) down.reach(dependency, task);
  for (const TaskIndex dependent : dependents) up.reach(dependent, task);

  while (down.next < down.found.size() && up.next < up.found.size()) {
    const bool goes_down = down.effort + graph[down.found[down.next]].dependencies.size() <=
                           up.effort + graph.dependents(up.found[up.next]).size();
    Search& search = goes_down ? down : up;
    const TaskIndex here = search.found[search.next++];
    if ((goes_down ? up : down).came_from.contains(here)) {
      std::vector<TaskIndex> loop = down.way_back(here, task);
      std::ranges::reverse(loop);
      std::ranges::copy(up.way_back(up.came_from.at(here), task), std::back_inserter(loop));
      return loop;
    }
    if (goes_down) {
      for (const Dependency& dependency : graph[here].dependencies) {
        if (dependency.task && *dependency.task != task) down.reach(*dependency.task, here);
      }
    } else {
      for (const TaskIndex dependent : graph.dependents(here)) {
        if (dependent != task) up.reach(dependent, here);
      }
    }
  }
  return {};
}

}  // namespace dibs::rules
