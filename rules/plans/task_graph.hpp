#pragma once

#include <deque>
#include <set>
#include <span>

#include "messages/plans/events.hpp"
#include "rules/hash_map.hpp"

namespace dibs::rules {

/// Where a dependency that no task answers to yet sits: its task, and its position there.
using OpenDependency = std::pair<TaskIndex, std::uint32_t>;

/// A plan's tasks, and who depends on whom. Nothing here recurses.
class TaskGraph {
 public:
  /// The tasks may depend on each other in any order.
  void load(std::vector<TaskRecord> tasks);

  void apply(const TaskWritten& written);
  void apply(const TaskMoved& moved);
  void apply(const DependencyResolved& resolved);

  [[nodiscard]] TaskIndex size() const { return static_cast<TaskIndex>(nodes_.size()); }
  const TaskRecord& operator[](TaskIndex task) const { return nodes_[task].record; }
  [[nodiscard]] std::span<const TaskIndex> dependents(TaskIndex task) const {
    return nodes_[task].dependents;
  }

  /// As callers see it: a task that has not started is blocked until its dependencies are
  /// completed.
  [[nodiscard]] TaskStatus status(TaskIndex task) const;
  [[nodiscard]] bool is_met(const Dependency& dependency) const;

  [[nodiscard]] std::optional<TaskIndex> find(std::string_view id) const;
  [[nodiscard]] std::span<const TaskIndex> named(std::string_view name) const;

  /// By the id or name that they wait for.
  [[nodiscard]] const StringMap<std::set<OpenDependency>>& open_dependencies() const {
    return open_;
  }

  /// Each task after all that depend on it. Tasks in a loop, and all they depend on, are left out.
  [[nodiscard]] std::vector<TaskIndex> dependents_first() const;

 private:
  struct Node {
    TaskRecord record;
    std::vector<TaskIndex> dependents;
    std::uint32_t unmet = 0;
  };

  void name(TaskIndex task);
  void link(OpenDependency place);
  void unlink(OpenDependency place);
  void link_all(TaskIndex task);
  void tell_dependents(TaskIndex task, TaskStatus before);

  std::deque<Node> nodes_;
  StringMap<TaskIndex> by_id_;
  StringMap<std::vector<TaskIndex>> by_name_;
  StringMap<std::set<OpenDependency>> open_;
};

}  // namespace dibs::rules
