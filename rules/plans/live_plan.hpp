#pragma once

#include <utility>

#include "rules/plans/work_order.hpp"
#include "rules/roster.hpp"

namespace dibs::rules {

/// One plan in memory: its graph, its ready order, and who runs what.
class LivePlan {
 public:
  explicit LivePlan(Roster& roster) : roster_(roster) {}
  LivePlan(const LivePlan&) = delete;
  LivePlan& operator=(const LivePlan&) = delete;

  /// Fills an empty plan.
  void load(WholePlan plan, Instant now);

  /// The only way to change a loaded plan; it never refuses.
  void apply(const PlanChange& change, Instant now);

  /// Brings the plan's progress up to date with the changes applied, which become one event.
  PlanChanged conclude(std::vector<PlanChange> changes, Instant now);

  /// The tasks that became ready since the last call.
  std::vector<TaskIndex> take_newly_ready() { return std::exchange(newly_ready_, {}); }

  /// Stops tracking the running tasks' agents, and returns their intents.
  std::vector<IntentId> abandon(Instant now);

  [[nodiscard]] const StoredPlan& stored() const { return stored_; }
  [[nodiscard]] const TaskGraph& graph() const { return graph_; }
  [[nodiscard]] const Roster& roster() const { return roster_; }
  const WorkOrder& order(Instant now);

  [[nodiscard]] const StringMap<std::set<TaskIndex>>& running_by_agent() const { return running_; }
  /// The tasks that are failed, cancelled or held: those that only a call can move.
  [[nodiscard]] const std::set<TaskIndex>& halted() const { return halted_; }

 private:
  template <class Change>
  void change_task(const Change& change, Instant now);
  void enter(TaskIndex task, Instant now);
  void restate(TaskIndex task);

  Roster& roster_;
  StoredPlan stored_;
  TaskGraph graph_;
  WorkOrder order_{graph_};
  /// Each task's status as it was last counted.
  std::vector<std::optional<TaskStatus>> counted_;
  StringMap<std::set<TaskIndex>> running_;
  std::set<TaskIndex> halted_;
  std::vector<TaskIndex> newly_ready_;
};

}  // namespace dibs::rules
