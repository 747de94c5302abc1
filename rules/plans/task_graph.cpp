#include "rules/plans/task_graph.hpp"

#include <algorithm>

#include "rules/plans/records.hpp"

namespace dibs::rules {

void TaskGraph::load(std::vector<TaskRecord> tasks) {
  for (TaskRecord& record : tasks) {
    nodes_.push_back({std::move(record)});
    name(size() - 1);
  }
  for (TaskIndex task = 0; task < size(); ++task) link_all(task);
}

void TaskGraph::apply(const TaskWritten& written) {
  const TaskIndex task = written.task;
  if (task == size()) nodes_.emplace_back();
  TaskRecord& record = nodes_[task].record;
  const TaskStatus before = record.state.status;
  const bool is_renamed = record.name != written.record->name;
  const bool is_relinked = record.dependencies != written.record->dependencies;

  if (auto* namesakes = is_renamed ? find_in(by_name_, record.name) : nullptr)
    std::erase(*namesakes, task);
  for (std::uint32_t i = 0; is_relinked && i < record.dependencies.size(); ++i) unlink({task, i});
  evolve(record, written);
  if (is_renamed) name(task);
  if (is_relinked) link_all(task);
  tell_dependents(task, before);
}

void TaskGraph::apply(const TaskMoved& moved) {
  TaskRecord& record = nodes_[moved.task].record;
  const TaskStatus before = record.state.status;
  evolve(record, moved);
  tell_dependents(moved.task, before);
}

void TaskGraph::apply(const DependencyResolved& resolved) {
  unlink({resolved.task, resolved.position});
  evolve(nodes_[resolved.task].record, resolved);
  link({resolved.task, resolved.position});
}

void TaskGraph::name(TaskIndex task) {
  by_id_.emplace(nodes_[task].record.id, task);
  by_name_[nodes_[task].record.name].push_back(task);
}

void TaskGraph::link_all(TaskIndex task) {
  for (std::uint32_t i = 0; i < nodes_[task].record.dependencies.size(); ++i) link({task, i});
}

void TaskGraph::link(OpenDependency place) {
  Node& node = nodes_[place.first];
  const Dependency& dependency = node.record.dependencies[place.second];
  if (!is_met(dependency)) ++node.unmet;
  if (dependency.task) {
    nodes_[*dependency.task].dependents.push_back(place.first);
  } else {
    open_[dependency.text].insert(place);
  }
}

void TaskGraph::unlink(OpenDependency place) {
  Node& node = nodes_[place.first];
  const Dependency& dependency = node.record.dependencies[place.second];
  if (!is_met(dependency)) --node.unmet;
  if (dependency.task) {
    auto& dependents = nodes_[*dependency.task].dependents;
    dependents.erase(std::ranges::find(dependents, place.first));
  } else {
    auto& waiting = open_.at(dependency.text);
    waiting.erase(place);
    if (waiting.empty()) open_.erase(dependency.text);
  }
}

void TaskGraph::tell_dependents(TaskIndex task, TaskStatus before) {
  const bool is_completed = nodes_[task].record.state.status == TaskStatus::completed;
  if (is_completed == (before == TaskStatus::completed)) return;
  for (const TaskIndex dependent : nodes_[task].dependents) {
    is_completed ? --nodes_[dependent].unmet : ++nodes_[dependent].unmet;
  }
}

TaskStatus TaskGraph::status(TaskIndex task) const {
  const TaskStatus stored = nodes_[task].record.state.status;
  return stored == TaskStatus::pending && nodes_[task].unmet > 0 ? TaskStatus::blocked : stored;
}

bool TaskGraph::is_met(const Dependency& dependency) const {
  return dependency.task && nodes_[*dependency.task].record.state.status == TaskStatus::completed;
}

std::optional<TaskIndex> TaskGraph::find(std::string_view id) const {
  const TaskIndex* task = find_in(by_id_, id);
  return task == nullptr ? std::nullopt : std::optional{*task};
}

std::span<const TaskIndex> TaskGraph::named(std::string_view name) const {
  const auto* tasks = find_in(by_name_, name);
  return tasks == nullptr ? std::span<const TaskIndex>{} : *tasks;
}

std::vector<TaskIndex> TaskGraph::dependents_first() const {
  std::vector<std::size_t> unlisted(size());
  std::vector<TaskIndex> order;
  order.reserve(size());
  for (TaskIndex task = 0; task < size(); ++task) {
    unlisted[task] = nodes_[task].dependents.size();
    if (unlisted[task] == 0) order.push_back(task);
  }
  for (std::size_t next = 0; next < order.size(); ++next) {
    for (const Dependency& dependency : nodes_[order[next]].record.dependencies) {
      if (dependency.task && --unlisted[*dependency.task] == 0) order.push_back(*dependency.task);
    }
  }
  return order;
}

}  // namespace dibs::rules
