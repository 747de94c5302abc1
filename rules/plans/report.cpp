#include "rules/plans/report.hpp"

#include <algorithm>

#include "messages/page.hpp"
#include "rules/plans/records.hpp"

namespace dibs::rules {
namespace {

/// One more than a reply shows, so that it says when it has cut a list.
constexpr std::size_t ids_listed = limits::inner_list_items + 1;

/// The board gets lists uncut, and marks the whole critical path.
constexpr std::size_t ids_drawn = 5000;

BlockReason reason_of(const TaskGraph& graph, const Dependency& dependency) {
  if (!dependency.task) return BlockReason::unknown;
  const TaskStatus status = graph[*dependency.task].state.status;
  if (status == TaskStatus::failed) return BlockReason::failed;
  return status == TaskStatus::cancelled ? BlockReason::cancelled : BlockReason::waiting;
}

/// A task that was named both by id and by name, before it arrived, is visited once.
template <class Visit>
void for_each_dependency(const TaskRecord& task, Visit visit) {
  HashSet<std::string_view> seen;
  for (const Dependency& dependency : task.dependencies) {
    if (task.dependencies.size() == 1 || seen.insert(dependency.text).second) visit(dependency);
  }
}

}  // namespace

Task describe_task(const TaskGraph& graph, TaskIndex task) {
  const TaskRecord& record = graph[task];
  const TaskState& state = record.state;
  Task shown{record, graph.status(task), state.assigned_to, {}, state.result,
             {},     state.intent_id,    state.attempts};
  for_each_dependency(record, [&](const Dependency& dependency) {
    shown.dependencies.push_back(dependency.text);
    if (shown.status == TaskStatus::blocked && !graph.is_met(dependency)) {
      shown.blocked_by.push_back({dependency.text, reason_of(graph, dependency)});
    }
  });
  return shown;
}

std::vector<DependencyResult> dependency_results(const TaskGraph& graph, TaskIndex task) {
  std::vector<DependencyResult> results;
  for_each_dependency(graph[task], [&](const Dependency& dependency) {
    if (!dependency.task) return;
    const TaskRecord& done = graph[*dependency.task];
    results.push_back({done.id, done.name, done.state.result});
  });
  return results;
}

std::vector<std::string> ids_of(const TaskGraph& graph, std::span<const TaskIndex> tasks) {
  std::vector<std::string> ids(tasks.size());
  std::ranges::transform(tasks, ids.begin(), [&](TaskIndex task) { return graph[task].id; });
  return ids;
}

Result<PlanWithTasks> describe_plan(LivePlan& plan, const GetPlan& call, Instant now) {
  const TaskGraph& graph = plan.graph();
  const auto first = call.cursor ? graph.find(*call.cursor) : std::optional<TaskIndex>{0};
  if (!first) return bad_cursor();

  PlanWithTasks reply{present(plan.stored())};
  PageFiller filler{reply.tasks, call.limit};
  for (TaskIndex task = *first; task < graph.size() && !reply.next_cursor; ++task) {
    if (!call.status.empty() && std::ranges::count(call.status, graph.status(task)) == 0) continue;
    filler.is_full() ? void(reply.next_cursor = graph[task].id)
                     : filler.add(describe_task(graph, task));
  }
  const WorkOrder& order = plan.order(now);
  for (auto next = order.ready().begin();
       next != order.ready().end() && reply.ready.size() < ids_listed; ++next) {
    reply.ready.push_back(graph[next->task].id);
  }
  reply.critical_path = ids_of(graph, order.critical_path(call.cursor ? ids_listed : ids_drawn));
  return reply;
}

}  // namespace dibs::rules
