#include "tests/model/naive_plans.hpp"

#include <algorithm>

namespace dibs::test {

namespace {

constexpr auto pending = TaskStatus::pending;
constexpr auto blocked = TaskStatus::blocked;
constexpr auto in_progress = TaskStatus::in_progress;
constexpr auto completed = TaskStatus::completed;
constexpr auto failed = TaskStatus::failed;
constexpr auto cancelled = TaskStatus::cancelled;

}  // namespace

NaivePlans::Item* NaivePlans::Sheet::find(const std::string& id) {
  const auto found = std::ranges::find(tasks, id, &Item::id);
  return found == tasks.end() ? nullptr : &*found;
}

std::vector<const NaivePlans::Item*> NaivePlans::Sheet::dependents(const Item& task) const {
  std::vector<const Item*> found;
  for (const Item& other : tasks) {
    if (std::ranges::count(other.dependencies, std::pair{task.id, true}) > 0)
      found.push_back(&other);
  }
  return found;
}

std::vector<Blocker> NaivePlans::Sheet::blockers(const Item& task) const {
  std::vector<Blocker> found;
  for (const auto& [text, is_resolved] : task.dependencies) {
    const TaskStatus other =
        is_resolved ? std::ranges::find(tasks, text, &Item::id)->status : pending;
    BlockReason reason = is_resolved ? BlockReason::waiting : BlockReason::unknown;
    if (other == failed) reason = BlockReason::failed;
    if (other == cancelled) reason = BlockReason::cancelled;
    if (other != completed && std::ranges::count(found, text, &Blocker::dependency) == 0)
      found.push_back({text, reason});
  }
  return found;
}

TaskStatus NaivePlans::Sheet::status(const Item& task) const {
  return task.status == pending && !blockers(task).empty() ? blocked : task.status;
}

TaskPriority NaivePlans::Sheet::inherited(const Item& task) const {
  TaskPriority best = is_finished(task.status) ? TaskPriority::low : task.priority;
  for (const Item* dependent : dependents(task)) best = std::min(best, inherited(*dependent));
  return best;
}

double NaivePlans::Sheet::chain(const Item& task) const {
  if (is_finished(task.status)) return 0;
  double longest = 0;
  for (const Item* dependent : dependents(task)) longest = std::max(longest, chain(*dependent));
  return task.estimated_time.value_or(1) + longest;
}

std::vector<std::string> NaivePlans::Sheet::ready() const {
  std::map<std::tuple<TaskPriority, double, const Item*>, std::string> sorted;
  for (const Item& task : tasks) {
    if (status(task) == pending) sorted[{inherited(task), -chain(task), &task}] = task.id;
  }
  std::vector<std::string> ids;
  ids.reserve(sorted.size());
  for (const auto& [key, id] : sorted) ids.push_back(id);
  return ids;
}

std::vector<std::string> NaivePlans::Sheet::critical_path() const {
  std::vector<const Item*> choices(tasks.size());
  std::ranges::transform(tasks, choices.begin(), [](const Item& task) { return &task; });
  for (const Item& task : tasks) {
    for (const Item* dependent :
         is_finished(task.status) ? std::vector<const Item*>{} : dependents(task))
      std::erase(choices, dependent);
  }
  for (std::vector<std::string> path;;) {
    std::erase_if(choices, [](const Item* task) { return is_finished(task->status); });
    if (choices.empty()) return path;
    const Item* longest =
        std::ranges::max(choices, {}, [&](const Item* task) { return chain(*task); });
    path.push_back(longest->id);
    choices = dependents(*longest);
  }
}

Task NaivePlans::Sheet::shown(const Item& task) const {
  Task result{task,        status(task), task.assigned_to, {},
              task.result, {},           task.intent_id,   task.attempts};
  for (const auto& [text, is_resolved] : task.dependencies) {
    if (std::ranges::count(result.dependencies, text) == 0) result.dependencies.push_back(text);
  }
  if (result.status == blocked) result.blocked_by = blockers(task);
  return result;
}

bool NaivePlans::Sheet::has_cycle() const {
  std::set<const Item*> peeled;
  for (std::size_t round = 0; round < tasks.size(); ++round) {
    for (const Item& task : tasks) {
      if (std::ranges::all_of(dependents(task),
                              [&](const Item* other) { return peeled.contains(other); }))
        peeled.insert(&task);
    }
  }
  return peeled.size() < tasks.size();
}

std::optional<Code> NaivePlans::Sheet::set_fields(Item& task, const TaskFields& fields) {
  const bool is_renamed = fields.name && fields.name != task.name;
  task.name = fields.name.value_or(task.name);
  task.priority = fields.priority.value_or(task.priority);
  if (fields.estimated_time) task.estimated_time = fields.estimated_time;
  if (fields.files) task.files = *fields.files;
  if (fields.result) task.result = fields.result;
  if (fields.assigned_to)
    task.assigned_to = task.meant_for =
        fields.assigned_to == "" ? std::nullopt : fields.assigned_to;
  if (fields.dependencies) {
    task.dependencies.clear();
    for (const std::string& text : *fields.dependencies)
      task.dependencies.emplace_back(text, false);
    if (const auto code = resolve(task)) return code;
  }
  if (is_renamed) announce(task);
  return has_cycle() ? std::optional{Code::cycle} : std::nullopt;
}

std::optional<Code> NaivePlans::Sheet::resolve(Item& task) {
  for (auto& [text, is_resolved] : task.dependencies) {
    const auto namesakes = std::ranges::count(tasks, text, &Item::name);
    if (find(text) == nullptr && namesakes > 1) return Code::invalid_argument;
    if (find(text) == nullptr && namesakes == 1)
      text = std::ranges::find(tasks, text, &Item::name)->id;
    is_resolved = find(text) != nullptr;
    if (text == task.id) return Code::cycle;
  }
  return std::nullopt;
}

void NaivePlans::Sheet::announce(const Item& task) {
  for (Item& other : tasks) {
    for (auto& dependency : other.dependencies) {
      if (!dependency.second && (dependency.first == task.id || dependency.first == task.name))
        dependency = {task.id, true};
    }
  }
}

bool NaivePlans::is_gone(const std::string& agent, bool if_it_owns_nothing) const {
  bool owns_something =
      std::ranges::any_of(intents_.records(), [&](const NaiveIntents::Record& record) {
        return record.claimed_by == agent && is_live(record.status) && !record.is_deleted;
      });
  for (const auto& [id, plan] : plans_) {
    for (const Item& task : plan.tasks)
      owns_something |= task.status == in_progress && task.assigned_to == agent;
  }
  return owns_something ? intents_.is_gone(agent) : if_it_owns_nothing;
}

std::optional<Code> NaivePlans::start(Sheet& plan, Item& task, const std::string& agent,
                                      const ClaimNext& terms) {
  if (plan.is_stopped() || plan.status(task) != pending) return Code::wrong_state;
  if (task.assigned_to.value_or(agent) != agent) return Code::not_owner;
  const Reply reply =
      intents_.run(CreateIntent{.files = task.files,
                                .description = task.name,
                                .claimed_by = agent,
                                .environment_id = plan.environment,
                                .priority = std::array{9, 7, 5, 3}[static_cast<int>(task.priority)],
                                .auto_expire = terms.auto_expire,
                                .max_auto_expire_minutes = terms.max_auto_expire_minutes,
                                .on_conflict = OnConflict::fail});
  if (std::holds_alternative<Refusal>(reply)) return Code::conflict;
  task.status = in_progress;
  task.assigned_to = agent;
  task.intent_id = std::get<IntentReply>(reply).id;
  ++task.attempts;
  task.former_agents.erase(agent);
  return std::nullopt;
}

Reply NaivePlans::decide(const CreatePlan& call) {
  if (plans_.contains(call.plan_id.value_or(""))) return Refusal{Code::already_exists};
  Sheet plan{call.environment_id, call.status, intents_.now()};
  for (const TaskFields& fields : call.tasks) {
    plan.tasks.push_back(
        {{fields.id.value_or(""), fields.name.value_or("")}, {}, fields.status.value_or(pending)});
  }
  bool has_cycle = false;
  for (std::size_t i = 0; i < call.tasks.size(); ++i) {
    Item& task = plan.tasks[i];
    if (plan.find(task.id) != &task) return Refusal{Code::already_exists};
    const auto code = plan.set_fields(task, call.tasks[i]);
    const bool names_itself = std::ranges::count(task.dependencies, std::pair{task.id, true}) > 0;
    if (code == Code::invalid_argument || names_itself) return Refusal{code.value_or(Code::cycle)};
    has_cycle = has_cycle || code;
    if (task.status == blocked && !plan.blockers(task).empty()) task.status = pending;
  }
  if (has_cycle) return Refusal{Code::cycle};
  return decide(GetPlan{}, plans_[call.plan_id.value_or("")] = plan);
}

Reply NaivePlans::decide(const AddTask& call, Sheet& plan) {
  if (plan.find(call.task.id.value_or("")) != nullptr) return Refusal{Code::already_exists};
  Item& task = plan.tasks.emplace_back(Item{{call.task.id.value_or("")}});
  if (const auto code = plan.set_fields(task, call.task)) return Refusal{*code};
  const TaskStatus wanted = call.task.status.value_or(pending);
  if (wanted == in_progress) {
    if (const auto code = start(plan, task, task.assigned_to.value_or("unknown"), {}))
      return Refusal{*code};
  } else if (wanted != blocked || plan.blockers(task).empty()) {
    task.status = wanted;
  }
  return plan.shown(task);
}

Reply NaivePlans::decide(const GetPlan& /*call*/, Sheet& plan) {
  PlanWithTasks reply{{}, {}, {}, plan.ready(), plan.critical_path()};
  for (const Item& task : plan.tasks) {
    reply.tasks.push_back(plan.shown(task));
    reply.counts.add(plan.status(task), 1);
    plan.has_begun = plan.has_begun || (task.status != pending && task.status != blocked);
  }
  const auto& counts = reply.counts;
  reply.status = plan.given;
  if (plan.has_begun && !plan.is_stopped()) {
    reply.status = PlanStatus::in_progress;
    if (counts[failed] > 0 && counts[pending] == 0 && counts[in_progress] == 0)
      reply.status = PlanStatus::failed;
    if (counts[completed] == plan.tasks.size() - counts[cancelled])
      reply.status = PlanStatus::completed;
  }
  return reply;
}

Reply NaivePlans::decide(const UpdatePlan& call, Sheet& plan) {
  plan.given = call.status.value_or(plan.given);
  return Plan{std::get<PlanWithTasks>(decide(GetPlan{}, plan))};
}

Reply NaivePlans::decide(const UpdateTask& call, Sheet& plan) {
  Item* task = plan.find(call.task_id);
  if (task == nullptr) return Refusal{Code::not_found};
  const Item before = *task;
  const std::vector<std::string> were_ready = plan.ready();
  const auto wanted = call.task.status;
  const bool is_running = before.status == in_progress;
  const std::string runner = before.assigned_to.value_or("");
  if (!call.force && wanted != in_progress) {
    const bool reports = call.task.result || wanted == completed || wanted == failed;
    if ((is_running && wanted && call.agent_id != runner && !is_gone(runner)) ||
        (reports && before.former_agents.contains(call.agent_id.value_or("")))) {
      return Refusal{Code::not_owner};
    }
  }
  TaskFields fields = call.task;
  if (is_running && fields.assigned_to == runner) fields.assigned_to.reset();
  if (const auto code = plan.set_fields(*task, fields)) return Refusal{*code};
  const bool is_relinked = plan.shown(*task).dependencies != plan.shown(before).dependencies;
  if (is_running && wanted != pending && wanted != blocked &&
      (task->files != before.files || is_relinked || fields.assigned_to)) {
    return Refusal{Code::wrong_state};
  }

  if (wanted == in_progress) {
    if (!call.agent_id) return Refusal{Code::invalid_argument};
    if (const auto code = start(plan, *task, *call.agent_id, {})) return Refusal{*code};
  } else if (wanted) {
    if (wanted == completed && plan.status(*task) == blocked) return Refusal{Code::wrong_state};
    if (is_running) {
      if (call.agent_id != runner) task->former_agents.insert(runner);
      intents_.end_for_tasks(
          {before.intent_id.value_or(IntentId{})},
          wanted == completed ? IntentStatus::completed : IntentStatus::cancelled, call.agent_id);
    }
    task->status = wanted == blocked && !plan.blockers(*task).empty() ? pending : *wanted;
    if (wanted == pending || wanted == blocked)
      std::tie(task->assigned_to, task->intent_id) = std::pair{task->meant_for, std::nullopt};
  }
  UpdatedTask reply{plan.shown(*task)};
  for (const Item& other : plan.tasks) {
    if (plan.status(other) == pending && std::ranges::count(were_ready, other.id) == 0)
      reply.unblocked.push_back(other.id);
  }
  return reply;
}

Reply NaivePlans::decide(const ClaimNext& call, Sheet& plan) {
  bool is_waiting = false;
  for (const std::string& id : call.task_id ? std::vector{*call.task_id} : plan.ready()) {
    Item* task = plan.find(id);
    const auto code =
        task == nullptr ? std::optional{Code::not_found} : start(plan, *task, call.agent_id, call);
    if (!code) return Handout{plan.shown(*task)};
    if (call.task_id) return Refusal{*code};
    is_waiting = is_waiting || code == Code::conflict ||
                 !is_gone(task->assigned_to.value_or(""),
                          plan.changed_at + std::chrono::minutes{30} <= intents_.now());
  }
  bool is_done = true;
  for (const Item& task : plan.tasks) {
    is_done = is_done && is_finished(task.status);
    is_waiting =
        is_waiting || (task.status == in_progress && !is_gone(task.assigned_to.value_or("")));
  }
  if (is_done) return Handout{.reason = IdleReason::done};
  return Handout{.reason =
                     is_waiting && !plan.is_stopped() ? IdleReason::waiting : IdleReason::stuck};
}

std::optional<Reply> NaivePlans::run(const Command& command) {
  const auto run_call = [this]<class Call>(const Call& call) -> std::optional<Reply> {
    if constexpr (std::is_same_v<Call, ClaimNext> || std::is_same_v<Call, UpdateTask>) {
      intents_.hear_from(std::optional<std::string>{call.agent_id}.value_or(""));
    }
    if constexpr (std::is_same_v<Call, CreatePlan>) {
      return decide(call);
    } else if constexpr (requires { call.plan_id; }) {
      if (!plans_.contains(call.plan_id)) return Refusal{Code::not_found};
      Sheet plan = plans_.at(call.plan_id);
      if constexpr (std::is_same_v<Call, DeletePlan>) {
        std::vector<IntentId> running;
        for (const Item& task : plan.tasks) {
          if (task.status == in_progress) running.push_back(task.intent_id.value_or(IntentId{}));
        }
        intents_.end_for_tasks(running, IntentStatus::cancelled, std::nullopt);
        plans_.erase(call.plan_id);
        return DeletedPlan{call.plan_id};
      } else {
        Reply reply = decide(call, plan);
        if (plan.tasks != plans_.at(call.plan_id).tasks || std::is_same_v<Call, UpdatePlan>)
          plan.changed_at = intents_.now();
        // Looking at it notes whether work has begun.
        if (!std::holds_alternative<Refusal>(reply)) decide(GetPlan{}, plans_[call.plan_id] = plan);
        return reply;
      }
    }
    return std::nullopt;
  };
  return std::visit(run_call, command);
}

void NaivePlans::follow_intents() {
  for (auto& [id, plan] : plans_) {
    for (Item& task : plan.tasks) {
      if (task.status != in_progress) continue;
      const auto& intent = intents_.records().at(task.intent_id.value_or(IntentId{}).value - 1);
      if (intent.status == IntentStatus::completed ||
          (is_live(intent.status) && !intent.is_deleted))
        continue;
      plan.changed_at = intents_.now();
      task.former_agents.insert(task.assigned_to.value_or(""));
      std::tie(task.status, task.assigned_to, task.intent_id) =
          std::tuple{pending, task.meant_for, std::nullopt};
    }
  }
}

}  // namespace dibs::test
