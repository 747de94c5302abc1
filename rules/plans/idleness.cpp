#include "rules/plans/idleness.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rules/plans/records.hpp"

namespace dibs::rules {
namespace {

/// One kind of obstacle, with a few examples.
class Clause {
 public:
  Clause(std::string_view heading, std::string_view remedy) : heading_(heading), remedy_(remedy) {}

  [[nodiscard]] bool is_full() const { return examples_.size() > shown; }
  [[nodiscard]] bool is_empty() const { return examples_.empty(); }

  template <class... Arguments>
  void add(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    if (is_full()) return;
    examples_.push_back(examples_.size() == shown
                            ? "…"
                            : fmt::format(format, std::forward<Arguments>(arguments)...));
  }

  [[nodiscard]] std::string text() const {
    return is_empty() ? ""
                      : fmt::format(" {}: {}{}.", heading_, fmt::join(examples_, ", "), remedy_);
  }

 private:
  static constexpr std::size_t shown = 3;

  std::string_view heading_;
  std::string_view remedy_;
  std::vector<std::string> examples_;
};

/// A task that is held up by this one, if any.
std::optional<TaskIndex> first_waiting_for(const TaskGraph& graph, TaskIndex task) {
  const auto dependents = graph.dependents(task);
  const auto waiting = std::ranges::find_if(
      dependents, [&](TaskIndex other) { return graph.status(other) == TaskStatus::blocked; });
  return waiting == dependents.end() ? std::nullopt : std::optional{*waiting};
}

std::string holding_up(const TaskGraph& graph, TaskIndex task) {
  const auto waiting = first_waiting_for(graph, task);
  return waiting ? fmt::format(" (holds up {})", graph[*waiting].id) : "";
}

/// What only a call can move.
std::string describe_halted(const LivePlan& plan) {
  const TaskGraph& graph = plan.graph();
  Clause failed{"Failed", "; actionPlan_update_task with status pending retries one"};
  Clause held{"Held", "; actionPlan_update_task with status pending releases one"};
  Clause cancelled{"Cancelled",
                   "; reopen it, or drop that dependency, with actionPlan_update_task"};
  Clause unknown{"Not in the plan", "; add it with actionPlan_add_task, or drop that dependency"};
  for (const TaskIndex task : plan.halted()) {
    const TaskStatus status = graph[task].state.status;
    Clause& clause = status == TaskStatus::failed    ? failed
                     : status == TaskStatus::blocked ? held
                                                     : cancelled;
    if (clause.is_full() || (status == TaskStatus::cancelled && !first_waiting_for(graph, task)))
      continue;
    clause.add("{}{}", graph[task].id, holding_up(graph, task));
  }
  for (const auto& [text, places] : graph.open_dependencies()) {
    if (unknown.is_full()) break;
    const auto waiting = std::ranges::find_if(places, [&](const OpenDependency& place) {
      return graph.status(place.first) == TaskStatus::blocked;
    });
    if (waiting != places.end())
      unknown.add("\"{}\" (holds up {})", text, graph[waiting->first].id);
  }
  return failed.text() + held.text() + cancelled.text() + unknown.text();
}

}  // namespace

Handout explain_idleness(LivePlan& plan, const std::string& agent, std::string_view taken,
                         Instant now) {
  const StoredPlan& stored = plan.stored();
  if (is_all_finished(stored.progress.counts)) {
    const bool is_empty = plan.graph().size() == 0;
    return {.reason = IdleReason::done,
            .message =
                is_empty ? "The plan has no tasks yet." : "Every task is completed or cancelled."};
  }
  if (is_stopped(stored.record)) {
    return {.reason = IdleReason::stuck,
            .message = fmt::format(
                "The plan was set to {} with work left. To go on, set it to in-progress with "
                "actionPlan_update.",
                name_of(stored.record.given_status))};
  }

  const TaskGraph& graph = plan.graph();
  Clause running{"Running", ""};
  Clause reserved{"Ready for other agents", ""};
  Clause orphaned{"With agents that are gone",
                  "; actionPlan_update_task with status pending and assignedTo \"\" frees one"};
  for (const auto& [runner, tasks] : plan.running_by_agent()) {
    Clause& clause = plan.roster().gone_at(runner) <= now ? orphaned : running;
    if (clause.is_full()) continue;
    clause.add("{} by {}{}", graph[*tasks.begin()].id,
               runner == agent ? "you, which you should finish first" : runner,
               holding_up(graph, *tasks.begin()));
  }
  for (const auto& [assignee, tasks] : plan.order(now).ready_by_agent()) {
    if (assignee.empty() || assignee == agent) continue;
    // An assignee that was still calling would have taken its task by now.
    (plan.roster().gone_at(assignee, stored.progress.updated_at + Roster::gone_after_silence) <= now
         ? orphaned
         : reserved)
        .add("{} for {}", graph[tasks.begin()->task].id, assignee);
  }

  const bool is_waiting = !taken.empty() || !running.is_empty() || !reserved.is_empty();
  return {.reason = is_waiting ? IdleReason::waiting : IdleReason::stuck,
          .message = fmt::format(
              "{}{}{}{}{}{}{}",
              is_waiting ? "No task can start yet." : "The plan cannot go on by itself.", taken,
              running.text(), reserved.text(), orphaned.text(), describe_halted(plan),
              is_waiting ? " Call again with waitSeconds." : "")};
}

}  // namespace dibs::rules
