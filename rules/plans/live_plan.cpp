#include "rules/plans/live_plan.hpp"

#include "rules/plans/records.hpp"

namespace dibs::rules {
namespace {

bool weighs_the_same(const TaskRecord& a, const TaskRecord& b) {
  return a.priority == b.priority && a.estimated_time == b.estimated_time &&
         a.dependencies == b.dependencies;
}

}  // namespace

void LivePlan::load(WholePlan plan, Instant now) {
  stored_ = {std::move(plan.record), {plan.progress.updated_at, plan.progress.has_begun}};
  graph_.load(std::move(plan.tasks));
  counted_.resize(graph_.size());
  order_.invalidate();
  for (TaskIndex task = 0; task < graph_.size(); ++task) {
    order_.add(task, now);
    enter(task, now);
  }
  newly_ready_.clear();
}

void LivePlan::apply(const PlanChange& change, Instant now) {
  std::visit(Overloaded{[&](const PlanWritten& written) { stored_.record = *written.record; },
                        [&](const auto& of_task) { change_task(of_task, now); }},
             change);
}

template <class Change>
void LivePlan::change_task(const Change& change, Instant now) {
  const TaskIndex task = change.task;
  if (task == graph_.size()) {
    graph_.apply(change);
    counted_.emplace_back();
    order_.add(task, now);
    return enter(task, now);
  }

  if constexpr (std::is_same_v<Change, TaskWritten>) {
    if (!weighs_the_same(graph_[task], *change.record)) order_.invalidate();
  }
  const TaskState& state = graph_[task].state;
  const TaskStatus before = state.status;
  const std::string runner =
      before == TaskStatus::in_progress ? state.assigned_to.value_or("") : "";
  order_.set_ready(task, false);
  halted_.erase(task);
  if (!runner.empty()) running_.at(runner).erase(task);

  graph_.apply(change);
  if constexpr (std::is_same_v<Change, DependencyResolved>) {
    order_.link(task, change.dependency.task.value_or(task), now);
  }
  if (is_finished(before) != is_finished(state.status)) {
    is_finished(before) ? order_.invalidate() : order_.finish(task);
  }
  enter(task, now);
  if ((before == TaskStatus::completed) != (state.status == TaskStatus::completed)) {
    for (const TaskIndex dependent : graph_.dependents(task)) restate(dependent);
  }
  if (!runner.empty() && running_.at(runner).empty()) {
    running_.erase(runner);
    roster_.dismiss(runner, now);
  }
}

void LivePlan::enter(TaskIndex task, Instant now) {
  const TaskState& state = graph_[task].state;
  if (state.status == TaskStatus::in_progress) {
    const auto [runner, is_new] = running_.try_emplace(state.assigned_to.value_or(""));
    // Its intent may be completed early, and the agent must still be seen to go.
    if (is_new) roster_.keep_track_of(runner->first, now);
    runner->second.insert(task);
  } else if (state.status != TaskStatus::pending && state.status != TaskStatus::completed) {
    halted_.insert(task);
  }
  if (state.status != TaskStatus::pending && state.status != TaskStatus::blocked) {
    stored_.progress.has_begun = true;
  }
  restate(task);
}

void LivePlan::restate(TaskIndex task) {
  const TaskStatus status = graph_.status(task);
  const std::optional<TaskStatus> before = std::exchange(counted_[task], status);
  if (before) stored_.progress.counts.add(*before, -1);
  stored_.progress.counts.add(status, 1);
  order_.set_ready(task, status == TaskStatus::pending);
  if (status == TaskStatus::pending && before != status) newly_ready_.push_back(task);
}

PlanChanged LivePlan::conclude(std::vector<PlanChange> changes, Instant now) {
  PlanProgress& progress = stored_.progress;
  progress.updated_at = now;
  progress.first_statuses.resize(std::min<std::size_t>(graph_.size(), tasks_in_brief));
  for (TaskIndex task = 0; task < progress.first_statuses.size(); ++task) {
    progress.first_statuses[task] = graph_.status(task);
  }
  return {stored_.record.serial, std::move(changes), progress};
}

std::vector<IntentId> LivePlan::abandon(Instant now) {
  std::vector<IntentId> intents;
  for (const auto& [agent, tasks] : std::exchange(running_, {})) {
    roster_.dismiss(agent, now);
    for (const TaskIndex task : tasks)
      intents.push_back(graph_[task].state.intent_id.value_or(IntentId{}));
  }
  return intents;
}

const WorkOrder& LivePlan::order(Instant now) {
  order_.catch_up(now);
  return order_;
}

}  // namespace dibs::rules
