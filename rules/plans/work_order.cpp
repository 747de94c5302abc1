#include "rules/plans/work_order.hpp"

#include <algorithm>
#include <utility>

namespace dibs::rules {
namespace {

/// How many tasks a new one may raise at once, beyond its own dependencies.
constexpr std::size_t most_steps = 32;

}  // namespace

Urgency WorkOrder::own_urgency(TaskIndex task) const {
  if (entries_[task].is_finished) return {.task = task};
  return {graph_[task].priority, -graph_[task].estimated_time.value_or(1), task};
}

Urgency WorkOrder::raised(Urgency urgency, const Urgency& dependent) const {
  urgency.inherited = std::min(urgency.inherited, dependent.inherited);
  if (!entries_[urgency.task].is_finished) {
    urgency.minus_chain = std::min(urgency.minus_chain,
                                   own_urgency(urgency.task).minus_chain + dependent.minus_chain);
  }
  return urgency;
}

bool WorkOrder::has_open_ancestor(TaskIndex task) const {
  return std::ranges::any_of(graph_[task].dependencies, [&](const Dependency& dependency) {
    return dependency.task &&
           (!entries_[*dependency.task].is_finished || entries_[*dependency.task].is_shadowed);
  });
}

void WorkOrder::add(TaskIndex task, Instant now) {
  entries_.resize(graph_.size());
  entries_[task].is_finished = is_finished(graph_[task].state.status);
  entries_[task].urgency = own_urgency(task);
  if (exact_until_ == Instant::min()) return;
  entries_[task].is_shadowed = has_open_ancestor(task);
  pass_on(task, now);
}

void WorkOrder::link(TaskIndex dependent, TaskIndex dependency, Instant now) {
  // A finished task, and the finished ones after it, may now have come under a shadow.
  if (entries_[dependent].is_finished) return invalidate();
  if (raise(dependency, dependent)) pass_on(dependency, now);
}

bool WorkOrder::raise(TaskIndex dependency, TaskIndex dependent) {
  const Entry& entry = entries_[dependency];
  const Urgency urgency = raised(entry.urgency, entries_[dependent].urgency);
  if (urgency == entry.urgency || (entry.is_finished && !entry.is_shadowed)) return false;
  set_urgency(urgency);
  return true;
}

void WorkOrder::finish(TaskIndex task) {
  Entry& entry = entries_[task];
  entry.is_finished = true;
  entry.is_shadowed = has_open_ancestor(task);
  entry.urgency.minus_chain = 0;
  if (entry.is_shadowed) invalidate();
}

void WorkOrder::pass_on(TaskIndex task, Instant now) {
  std::vector<TaskIndex> risen{task};
  std::size_t steps_left = most_steps + graph_[task].dependencies.size();
  for (std::size_t next = 0; next < risen.size(); ++next) {
    const auto& dependencies = graph_[risen[next]].dependencies;
    if (dependencies.size() > steps_left) {
      exact_until_ = std::min(exact_until_, now + lag);
      return;
    }
    steps_left -= dependencies.size();
    for (const Dependency& dependency : dependencies) {
      if (dependency.task && raise(*dependency.task, risen[next]))
        risen.push_back(*dependency.task);
    }
  }
}

void WorkOrder::set_urgency(const Urgency& urgency) {
  Entry& entry = entries_[urgency.task];
  if (entry.urgency == urgency) return;
  const bool is_ready = entry.is_ready;
  set_ready(urgency.task, false);
  entry.urgency = urgency;
  set_ready(urgency.task, is_ready);
}

void WorkOrder::set_ready(TaskIndex task, bool is_ready) {
  Entry& entry = entries_[task];
  if (std::exchange(entry.is_ready, is_ready) == is_ready) return;
  const std::string agent = graph_[task].state.assigned_to.value_or("");
  auto& own = ready_by_agent_[agent];
  if (is_ready) {
    ready_.insert(entry.urgency);
    own.insert(entry.urgency);
  } else {
    ready_.erase(entry.urgency);
    own.erase(entry.urgency);
    if (own.empty()) ready_by_agent_.erase(agent);
  }
}

void WorkOrder::catch_up(Instant now) {
  if (exact_until_ == never) return;
  const bool is_clock_set_back = exact_until_ > now + lag;
  if (graph_.size() <= always_exact_up_to || exact_until_ <= now || is_clock_set_back) recompute();
}

void WorkOrder::recompute() {
  const std::vector<TaskIndex> order = graph_.dependents_first();
  for (const TaskIndex task : order) {
    entries_[task].is_finished = is_finished(graph_[task].state.status);
    Urgency urgency = own_urgency(task);
    for (const TaskIndex dependent : graph_.dependents(task))
      urgency = raised(urgency, entries_[dependent].urgency);
    set_urgency(urgency);
  }
  std::for_each(order.rbegin(), order.rend(),
                [this](TaskIndex task) { entries_[task].is_shadowed = has_open_ancestor(task); });
  exact_until_ = never;
}

std::optional<Urgency> WorkOrder::next_for(std::string_view agent,
                                           std::optional<Urgency> after) const {
  std::optional<Urgency> best;
  for (const std::string_view assignee : {agent, std::string_view{}}) {
    const auto* ready = find_in(ready_by_agent_, assignee);
    if (ready == nullptr) continue;
    const auto next = after ? ready->upper_bound(*after) : ready->begin();
    if (next != ready->end() && (!best || *next < *best)) best = *next;
  }
  return best;
}

std::vector<TaskIndex> WorkOrder::critical_path(std::size_t most) const {
  constexpr std::pair<double, TaskIndex> none{1, 0};
  auto longest = none;
  const auto consider = [&](TaskIndex task) {
    const std::pair chain{entries_[task].urgency.minus_chain, task};
    if (!entries_[task].is_finished && chain < longest) longest = chain;
  };
  for (TaskIndex task = 0; task < graph_.size(); ++task) {
    // A chain starts at its head, even if that takes no time.
    const auto is_open = [&](const Dependency& dependency) {
      return dependency.task && !entries_[*dependency.task].is_finished;
    };
    if (entries_[task].urgency.minus_chain < longest.first &&
        std::ranges::none_of(graph_[task].dependencies, is_open))
      consider(task);
  }
  std::vector<TaskIndex> path;
  while (longest != none && path.size() < most) {
    path.push_back(std::exchange(longest, none).second);
    for (const TaskIndex dependent : graph_.dependents(path.back())) consider(dependent);
  }
  return path;
}

}  // namespace dibs::rules
