#include "rules/plans/dependencies.hpp"

#include <fmt/format.h>

#include "rules/plans/cycles.hpp"

namespace dibs::rules {
namespace {

/// The graph as it will be once `task` is `record`.
struct Prospect {
  const TaskGraph& graph;
  TaskIndex task;
  const TaskRecord& record;

  [[nodiscard]] const std::string& id_of(TaskIndex other) const {
    return other == task ? record.id : graph[other].id;
  }

  /// At most two: enough to tell whether the text is ambiguous.
  [[nodiscard]] std::vector<TaskIndex> answering_to(const std::string& text) const {
    if (text == record.id) return {task};
    if (const auto by_id = graph.find(text)) return {*by_id};
    std::vector<TaskIndex> tasks;
    if (text == record.name) tasks.push_back(task);
    for (const TaskIndex other : graph.named(text)) {
      if (tasks.size() == 2) break;
      if (other != task) tasks.push_back(other);
    }
    return tasks;
  }

  [[nodiscard]] Result<std::vector<Dependency>> resolve(const std::vector<std::string>& given,
                                                        const tools::Place& place) const {
    std::vector<Dependency> dependencies;
    HashSet<std::string> seen;
    for (std::size_t i = 0; i < given.size(); ++i) {
      const std::vector<TaskIndex> tasks = answering_to(given[i]);
      if (tasks.size() > 1) {
        const tools::Place list = place.field("dependencies");
        return bad_argument(
            list.item(i).text(),
            fmt::format("is ambiguous: both {} and {} are named \"{}\". Give an id.",
                        id_of(tasks[0]), id_of(tasks[1]), given[i]));
      }
      if (tasks == std::vector{task}) return closes_a_loop({record.id});
      Dependency dependency =
          tasks.empty() ? Dependency{given[i]} : Dependency{id_of(tasks[0]), tasks[0]};
      if (given.size() == 1 || seen.insert(dependency.text).second)
        dependencies.push_back(std::move(dependency));
    }
    return dependencies;
  }
};

}  // namespace

Refusal closes_a_loop(std::vector<std::string> ids) {
  const auto shown = std::span{ids}.first(std::min<std::size_t>(ids.size(), 10));
  Refusal refusal{
      Code::cycle,
      fmt::format("These tasks would depend on each other in a loop: {}{} -> {}. Drop one "
                  "of those dependencies.",
                  fmt::join(shown, " -> "), shown.size() < ids.size() ? " -> …" : "", ids[0])};
  refusal.cycle = std::move(ids);
  return refusal;
}

Result<std::vector<Dependency>> resolve_in(const TaskGraph& graph, TaskIndex task,
                                           const std::vector<std::string>& given,
                                           const tools::Place& place) {
  return Prospect{graph, task, graph[task]}.resolve(given, place);
}

Result<std::vector<PlanChange>> connect(const TaskGraph& graph, TaskIndex task, TaskRecord& record,
                                        const std::optional<std::vector<std::string>>& given,
                                        const tools::Place& place) {
  const Prospect prospect{graph, task, record};
  if (given) {
    auto resolved = prospect.resolve(*given, place);
    if (!resolved) return resolved.refusal();
    record.dependencies = std::move(*resolved);
  }

  std::vector<PlanChange> arrivals;
  std::vector<TaskIndex> dependents;
  for (const std::string& text : std::set{record.id, record.name}) {
    const auto* waiting = find_in(graph.open_dependencies(), text);
    if (waiting == nullptr) continue;
    for (const auto& [dependent, position] : *waiting) {
      if (dependent == task && given) continue;
      if (dependent == task) return closes_a_loop({record.id});
      arrivals.emplace_back(DependencyResolved{dependent, position, {record.id, task}});
      dependents.push_back(dependent);
    }
  }

  if (given && task < graph.size())
    std::ranges::copy(graph.dependents(task), std::back_inserter(dependents));
  std::vector<TaskIndex> dependencies;
  for (const Dependency& dependency : record.dependencies) {
    if (dependency.task) dependencies.push_back(*dependency.task);
  }
  std::vector<std::string> loop{record.id};
  for (const TaskIndex other : find_cycle_through(graph, task, dependencies, dependents)) {
    loop.push_back(graph[other].id);
  }
  if (loop.size() > 1) return closes_a_loop(std::move(loop));
  return arrivals;
}

}  // namespace dibs::rules
