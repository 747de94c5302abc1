#include "rules/plans/proposals.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "messages/text.hpp"
#include "rules/plans/cycles.hpp"
#include "rules/plans/dependencies.hpp"
#include "rules/plans/records.hpp"

namespace dibs::rules {
namespace {

using tools::Place;

constexpr Place arguments;
constexpr Place one_task{&arguments, "task"};
constexpr Place task_list{&arguments, "tasks"};

std::optional<std::string> unless_blank(const std::string& text) {
  return trim(text).empty() ? std::nullopt : std::optional{text};
}

/// Sets all but the id, status and dependencies.
void set_fields(TaskRecord& task, TaskFields& fields) {
  if (fields.name) task.name = std::move(*fields.name);
  if (fields.description) task.description = std::move(fields.description);
  if (fields.priority) task.priority = *fields.priority;
  if (fields.task_type) task.task_type = unless_blank(*fields.task_type);
  if (fields.estimated_time) task.estimated_time = fields.estimated_time;
  if (fields.files) task.files = std::move(*fields.files);
  if (fields.result) task.state.result = std::move(fields.result);
  if (fields.assigned_to)
    task.state.assigned_to = task.state.meant_for = unless_blank(*fields.assigned_to);
}

/// `is_taken` says whether an id that dibs makes up would mean something already.
template <class IsTaken>
Result<TaskRecord> new_task(TaskFields& fields, PlanSerial plan, TaskIndex index,
                            const Place& place, IsTaken is_taken) {
  if (!fields.name) return bad_argument(place.field("name").text(), "is required.");
  TaskRecord task;
  task.id = fields.id ? *fields.id : fmt::format("t{}.{}", plan.value, index + 1);
  while (!fields.id && is_taken(task.id)) task.id += 'a';
  set_fields(task, fields);
  return task;
}

Refusal id_is_taken(const std::string& id, const Place& place) {
  return {Code::already_exists,
          fmt::format("The plan already has a task with the id {}. Pick another.", id),
          place.field("id").text()};
}

bool can_start(const TaskGraph& graph, const TaskRecord& task) {
  return std::ranges::all_of(
      task.dependencies, [&](const Dependency& dependency) { return graph.is_met(dependency); });
}

/// The status to store. A task that waits anyway is not held, and one that is to start is still
/// pending.
TaskStatus to_store(TaskStatus wanted, bool has_nothing_to_wait_for) {
  const bool is_pending = wanted == TaskStatus::in_progress ||
                          (wanted == TaskStatus::blocked && !has_nothing_to_wait_for);
  return is_pending ? TaskStatus::pending : wanted;
}

Result<Work> propose_start(const LivePlan& plan, TaskIndex index, const TaskRecord& task,
                           std::string agent) {
  const PlanRecord& record = plan.stored().record;
  if (is_stopped(record)) {
    return Refusal{Code::wrong_state,
                   fmt::format("The plan was set to {} and hands nothing out. Set it to "
                               "in-progress with actionPlan_update.",
                               name_of(record.given_status))};
  }
  const TaskState& state = task.state;
  if (state.status != TaskStatus::pending || !can_start(plan.graph(), task)) {
    const TaskStatus shown =
        state.status == TaskStatus::pending ? TaskStatus::blocked : state.status;
    return Refusal{Code::wrong_state,
                   fmt::format("Task {} is {}, not ready. Take another with actionPlan_claim_next, "
                               "without taskId.",
                               task.id, name_of(shown))};
  }
  if (state.assigned_to && state.assigned_to != agent) {
    return Refusal{
        Code::not_owner,
        fmt::format("Task {} is assigned to {}. Take another, or change its assignedTo first.",
                    task.id, *state.assigned_to)};
  }
  return work_of(index, task, std::move(agent));
}

std::string importer_of(const LivePlan& plan, const TaskRecord& task) {
  return task.state.assigned_to.value_or(plan.stored().record.agent_id.value_or("unknown"));
}

Problem check_right_to_update(const LivePlan& plan, const TaskRecord& task, const UpdateTask& call,
                              Instant now) {
  const TaskState& state = task.state;
  const TaskFields& fields = call.task;
  if (call.force || fields.status == TaskStatus::in_progress) return {};
  if (state.status == TaskStatus::in_progress && fields.status &&
      call.agent_id != state.assigned_to &&
      plan.roster().gone_at(state.assigned_to.value_or("")) > now) {
    return Refusal{
        Code::not_owner,
        fmt::format(
            "Task {} is being run by {}. If that is you, give your agentId. Otherwise leave "
            "it, or set force if you know that they have stopped.",
            task.id, state.assigned_to.value_or(""))};
  }
  const bool reports = fields.result || fields.status == TaskStatus::completed ||
                       fields.status == TaskStatus::failed;
  if (reports && std::ranges::count(state.former_agents, call.agent_id) > 0) {
    return Refusal{Code::not_owner,
                   fmt::format("Task {} was taken back from you, and its files may have changed "
                               "hands. Stop, and call actionPlan_claim_next.",
                               task.id)};
  }
  return {};
}

void put_back(TaskState& state, TaskStatus status) {
  state.status = status;
  state.assigned_to = state.meant_for;
  state.intent_id.reset();
}

/// Moves `task`, which is `before` with the call's other fields set, to the status that it asks
/// for.
Problem set_status(const LivePlan& plan, const TaskRecord& before, TaskRecord& task,
                   const UpdateTask& call, Proposal& proposal) {
  const TaskStatus wanted = call.task.status.value_or(before.state.status);
  const bool is_clear = can_start(plan.graph(), task);
  if (wanted == TaskStatus::in_progress) {
    if (!call.agent_id) return bad_argument("agentId", "is required to start a task.");
    auto work = propose_start(plan, proposal.task, task, *call.agent_id);
    if (!work) return work.refusal();
    proposal.start = std::move(*work);
    return {};
  }
  const TaskStatus stored = before.state.status;
  if (wanted == TaskStatus::completed &&
      (stored == TaskStatus::blocked || (stored == TaskStatus::pending && !is_clear))) {
    return Refusal{Code::wrong_state,
                   fmt::format("Task {} is blocked. Complete its dependencies first; if it is "
                               "held, set it to pending.",
                               task.id)};
  }
  if (stored == TaskStatus::in_progress) {
    proposal.intent_ending = {
        before.state.intent_id.value_or(IntentId{}),
        wanted == TaskStatus::completed ? IntentStatus::completed : IntentStatus::cancelled,
        call.agent_id};
    if (call.agent_id != before.state.assigned_to) {
      task.state.former_agents.push_back(before.state.assigned_to.value_or(""));
    }
  }
  task.state.status = wanted;
  if (wanted == TaskStatus::pending || wanted == TaskStatus::blocked)
    put_back(task.state, to_store(wanted, is_clear));
  return {};
}

}  // namespace

Work work_of(TaskIndex task, const TaskRecord& record, std::string agent) {
  return {task, std::move(agent), record.id, record.name, record.priority, record.files};
}

Result<std::pair<std::vector<PlanChange>, std::vector<Work>>> load_new_plan(
    LivePlan& plan, PlanRecord record, std::vector<TaskFields> tasks) {
  HashSet<std::string> given_texts;
  for (const TaskFields& fields : tasks) {
    if (fields.id) given_texts.insert(*fields.id);
  }
  std::vector<TaskRecord> records;
  for (TaskIndex i = 0; i < tasks.size(); ++i) {
    auto task = new_task(tasks[i], record.serial, i, task_list.item(i),
                         [&](const std::string& id) { return given_texts.contains(id); });
    if (!task) return task.refusal();
    task->state.status = to_store(tasks[i].status.value_or(TaskStatus::pending), true);
    records.push_back(std::move(*task));
  }

  // Any task may name any other, so all are known before the first is connected.
  TaskGraph unconnected;
  unconnected.load(records);
  for (TaskIndex i = 0; i < tasks.size(); ++i) {
    if (unconnected.find(records[i].id) != i) return id_is_taken(records[i].id, task_list.item(i));
    auto dependencies =
        resolve_in(unconnected, i, tasks[i].dependencies.value_or(std::vector<std::string>{}),
                   task_list.item(i));
    if (!dependencies) return dependencies.refusal();
    records[i].dependencies = std::move(*dependencies);
    records[i].state.status = to_store(records[i].state.status, can_start(unconnected, records[i]));
  }

  std::vector<PlanChange> changes{PlanWritten{std::make_shared<PlanRecord>(record)}};
  for (TaskIndex i = 0; i < records.size(); ++i) {
    changes.emplace_back(TaskWritten{i, std::make_shared<TaskRecord>(records[i])});
  }
  const Instant now = record.created_at;
  plan.load({{std::move(record)}, std::move(records)}, now);
  const TaskGraph& graph = plan.graph();
  std::vector<std::string> loop;
  for (const TaskIndex task : find_any_cycle(graph)) loop.push_back(graph[task].id);
  if (!loop.empty()) return closes_a_loop(std::move(loop));

  std::vector<Work> starts;
  for (TaskIndex i = 0; i < tasks.size(); ++i) {
    if (tasks[i].status != TaskStatus::in_progress) continue;
    auto work = propose_start(plan, i, graph[i], importer_of(plan, graph[i]));
    if (!work) return work.refusal();
    starts.push_back(std::move(*work));
  }
  return std::pair{std::move(changes), std::move(starts)};
}

Result<Proposal> propose_addition(const LivePlan& plan, TaskFields fields) {
  const TaskGraph& graph = plan.graph();
  Proposal proposal{.task = graph.size(), .is_import = true};
  if (graph.size() == limits::tasks) {
    return Refusal{Code::limit, fmt::format("The plan is at the limit of {} tasks. Start another.",
                                            limits::tasks)};
  }
  auto task = new_task(fields, plan.stored().record.serial, proposal.task, one_task,
                       [&](const std::string& id) {
                         return graph.find(id) || graph.open_dependencies().contains(id);
                       });
  if (!task) return task.refusal();
  if (graph.find(task->id)) return id_is_taken(task->id, one_task);
  auto arrivals = connect(graph, proposal.task, *task, fields.dependencies, one_task);
  if (!arrivals) return arrivals.refusal();

  task->state.status =
      to_store(fields.status.value_or(TaskStatus::pending), can_start(graph, *task));
  if (fields.status == TaskStatus::in_progress) {
    auto work = propose_start(plan, proposal.task, *task, importer_of(plan, *task));
    if (!work) return work.refusal();
    proposal.start = std::move(*work);
  }
  proposal.changes.emplace_back(
      TaskWritten{proposal.task, std::make_shared<TaskRecord>(std::move(*task))});
  std::ranges::move(*arrivals, std::back_inserter(proposal.changes));
  return proposal;
}

Result<Proposal> propose_update(const LivePlan& plan, UpdateTask call, Instant now) {
  const TaskGraph& graph = plan.graph();
  const auto index = graph.find(call.task_id);
  if (!index) {
    return Refusal{Code::not_found,
                   fmt::format("The plan has no task with the id {}. actionPlan_get lists them.",
                               call.task_id),
                   "taskId"};
  }
  const TaskRecord& before = graph[*index];
  TaskFields& fields = call.task;
  if (fields.id && fields.id != before.id) return bad_argument("task.id", "cannot be changed.");
  if (auto problem = check_right_to_update(plan, before, call, now)) return *problem;
  const bool is_running = before.state.status == TaskStatus::in_progress;
  if (is_running && fields.assigned_to == before.state.assigned_to) fields.assigned_to.reset();

  Proposal proposal{*index};
  TaskRecord task = before;
  set_fields(task, fields);
  std::vector<PlanChange> arrivals;
  if (fields.dependencies || task.name != before.name) {
    auto connected = connect(graph, *index, task, fields.dependencies, one_task);
    if (!connected) return connected.refusal();
    arrivals = std::move(*connected);
  }
  const bool is_reshaped = task.files != before.files || task.dependencies != before.dependencies;
  const bool is_put_back =
      fields.status == TaskStatus::pending || fields.status == TaskStatus::blocked;
  if (is_running && !is_put_back && (is_reshaped || fields.assigned_to)) {
    return Refusal{
        Code::wrong_state,
        fmt::format(
            "Task {} is running, so its files, assignedTo and dependencies are fixed. To take "
            "more files, call file_intent_update on {}.",
            task.id, before.state.intent_id.value_or(IntentId{}).text())};
  }
  if (auto problem = fields.status ? set_status(plan, before, task, call, proposal) : Problem{})
    return *problem;

  if (is_reshaped || static_cast<const TaskTerms&>(task) != before) {
    proposal.changes.emplace_back(
        TaskWritten{*index, std::make_shared<TaskRecord>(std::move(task))});
  } else if (task.state != before.state) {
    proposal.changes.emplace_back(
        TaskMoved{*index, std::make_shared<TaskState>(std::move(task.state))});
  }
  std::ranges::move(arrivals, std::back_inserter(proposal.changes));
  return proposal;
}

TaskMoved hand_out(const LivePlan& plan, const Work& work, IntentId intent) {
  auto state = std::make_shared<TaskState>(plan.graph()[work.task].state);
  state->status = TaskStatus::in_progress;
  state->assigned_to = work.agent;
  state->intent_id = intent;
  ++state->attempts;
  std::erase(state->former_agents, work.agent);
  return {work.task, std::move(state)};
}

std::optional<TaskMoved> take_back(const LivePlan& plan, TaskIndex task, IntentId intent) {
  const TaskState& before = plan.graph()[task].state;
  if (before.status != TaskStatus::in_progress || before.intent_id != intent) return std::nullopt;
  auto state = std::make_shared<TaskState>(before);
  state->former_agents.push_back(before.assigned_to.value_or(""));
  put_back(*state, TaskStatus::pending);
  return TaskMoved{task, std::move(state)};
}

}  // namespace dibs::rules
