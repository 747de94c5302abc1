#include <fmt/core.h>

#include "rules/intents/wording.hpp"
#include "rules/plans/calls.hpp"
#include "rules/plans/idleness.hpp"
#include "rules/plans/records.hpp"
#include "rules/plans/report.hpp"

namespace dibs::rules {
namespace {

/// Walks the ready tasks that one agent may take, best first. Once an entry is found blocked, other
/// tasks that need just the same are passed over without asking the paths again.
class Candidates {
 public:
  Candidates(const std::string& agent, Instant now) : agent_(agent), now_(now) {}

  std::optional<Work> next(LivePlan& plan) {
    if (is_stopped(plan.stored().record)) return std::nullopt;
    const WorkOrder& order = plan.order(now_);
    while ((last_ = order.next_for(agent_, last_))) {
      const TaskRecord& task = plan.graph()[last_->task];
      const auto is_taken = [&](const FileEntry& entry) {
        const auto* known = find_in(blocked_, entry.file_path);
        return known != nullptr && std::ranges::count(*known, std::pair{entry, task.priority}) > 0;
      };
      if (blocked_.empty() || std::ranges::none_of(task.files, is_taken))
        return work_of(last_->task, task, agent_);
    }
    return std::nullopt;
  }

  void learn(const Work& work, const Findings& findings) {
    for (const std::uint32_t entry : findings.blocked_entries) {
      blocked_[work.files[entry].file_path].emplace_back(work.files[entry], work.priority);
    }
  }

 private:
  const std::string& agent_;
  Instant now_;
  std::optional<Urgency> last_;
  StringMap<std::vector<std::pair<FileEntry, TaskPriority>>> blocked_;
};

const ClaimNext no_expiry;

}  // namespace

PlanCalls::Changed PlanCalls::carry_out(LivePlan& plan, Proposal& proposal, IntentId granted,
                                        Instant now, std::optional<PlanChanged>& event) {
  for (const PlanChange& change : proposal.changes) plan.apply(change, now);
  if (proposal.start)
    plan.apply(proposal.changes.emplace_back(hand_out(plan, *proposal.start, granted)), now);
  if (!proposal.changes.empty()) event = plan.conclude(std::move(proposal.changes), now);

  const TaskGraph& graph = plan.graph();
  std::vector<TaskIndex> unblocked = plan.take_newly_ready();
  std::erase_if(unblocked,
                [&](TaskIndex task) { return graph.status(task) != TaskStatus::pending; });
  std::ranges::sort(unblocked);
  Changed changed{{describe_task(graph, proposal.task), ids_of(graph, unblocked)}};
  if (proposal.start) changed.dependency_results = dependency_results(graph, proposal.task);
  return changed;
}

Async<PlanCalls::Changed> PlanCalls::start(Resident& plan, Proposal proposal, FileCheck check,
                                           const Caller& claimant, const ClaimNext& terms) {
  IntentId intent;
  if (proposal.start) {
    intent = files_.grant(*proposal.start, check, plan.id, claimant, terms);
  }
  std::optional<PlanChanged> event;
  const auto apply = [&](LivePlan& live) {
    return carry_out(live, proposal, intent, turn_.now, event);
  };
  Changed changed = co_await residents_.ask(plan, apply);
  record(plan, std::move(event));
  co_return changed;
}

template <class Propose>
Async<Result<PlanCalls::Changed>> PlanCalls::change_task(Resident& plan, const Propose& propose,
                                                         const Caller& claimant,
                                                         const ClaimNext& terms) {
  std::optional<PlanChanged> event;
  std::optional<Changed> changed;
  const auto decide_in_plan = [&](LivePlan& live) {
    Result<Proposal> proposal = propose(live);
    // Ending an intent cannot be refused, so only a start needs a second visit.
    if (proposal && !proposal->start) changed = carry_out(live, *proposal, {}, turn_.now, event);
    return proposal;
  };
  Result<Proposal> proposal = co_await residents_.ask(plan, decide_in_plan);
  if (!proposal) co_return proposal.refusal();

  if (const auto& work = proposal->start) {
    if (auto problem =
            proposal->is_import ? Problem{} : intents_.check_name(work->agent, claimant)) {
      co_return std::move(*problem);
    }
    FileCheck check = co_await files_.check(*work, claimant);
    if (check.findings.is_blocked()) co_return files_.refusal(*work, check);
    changed = co_await start(plan, std::move(*proposal), std::move(check), claimant, terms);
  } else if (const auto& ending = proposal->intent_ending) {
    files_.end(ending->intent, ending->status, ending->by);
  }
  record(plan, std::move(event));
  co_return std::move(changed).value_or(Changed{});
}

Async<MaybeReply> PlanCalls::decide(AddTask& call, const RequestRef& request) {
  MaybeReply otherwise;
  Resident* plan = co_await residents_.fetch(call.plan_id, request, otherwise);
  if (plan == nullptr) co_return otherwise;
  const auto propose = [&](const LivePlan& live) {
    return propose_addition(live, std::move(call.task));
  };
  const Caller assignee = on_behalf(request->caller);
  auto changed = co_await change_task(*plan, propose, assignee, no_expiry);
  if (!changed) co_return changed.refusal();
  co_return Task{std::move(changed->task)};
}

Async<MaybeReply> PlanCalls::decide(UpdateTask& call, const RequestRef& request) {
  MaybeReply otherwise;
  Resident* plan = co_await residents_.fetch(call.plan_id, request, otherwise);
  if (plan == nullptr) co_return otherwise;
  const auto propose = [&](const LivePlan& live) { return propose_update(live, call, turn_.now); };
  auto changed = co_await change_task(*plan, propose, request->caller, no_expiry);
  if (!changed) co_return changed.refusal();
  co_return std::move(changed->task);
}

Async<Handout> PlanCalls::as_handout(Changed started) {
  if (queue_.has_work_due()) co_await queue_.settle();
  IntentReply intent = co_await intents_.describe(
      *queue_.ledger().find(started.task.intent_id.value_or(IntentId{})));
  co_return Handout{std::move(started.task), std::move(intent),
                    std::move(started.dependency_results)};
}

Async<Handout> PlanCalls::hand_out_best(Resident& plan, const ClaimNext& call,
                                        const Caller& caller) {
  constexpr int examples = 3;
  Candidates candidates{call.agent_id, turn_.now};
  std::string taken;
  Handout idle;
  const auto next = [&](LivePlan& live) {
    std::optional<Work> work = candidates.next(live);
    if (work) return work;
    idle = explain_idleness(live, call.agent_id, taken, turn_.now);
    was_dry_ = idle.reason == IdleReason::waiting &&
               live.stored().progress.counts[TaskStatus::pending] == 0;
    return work;
  };
  for (int tried = 0;; ++tried) {
    Proposal proposal;
    proposal.start = co_await residents_.ask(plan, next);
    if (!proposal.start) break;
    const Work& work = *proposal.start;
    FileCheck check = co_await files_.check(work, caller);
    if (!check.findings.is_blocked()) {
      proposal.task = work.task;
      Changed started = co_await start(plan, std::move(proposal), std::move(check), caller, call);
      co_return co_await as_handout(std::move(started));
    }
    candidates.learn(work, check.findings);
    if (tried < examples)
      taken += fmt::format(" {} is ready, but {}", work.id,
                           who_is_in_the_way(files_.overlap(work, check)));
  }
  if (!taken.empty() && call.wait_seconds > 0) waiting_for_files_.insert(plan.serial);
  co_return idle;
}

Async<MaybeReply> PlanCalls::decide(const ClaimNext& call, const RequestRef& request) {
  MaybeReply otherwise;
  Resident* plan = co_await residents_.fetch(call.plan_id, request, otherwise);
  if (plan == nullptr) co_return otherwise;
  const Caller& caller = request->caller;
  if (caller.listening.stop_requested())
    co_return Refusal{Code::unavailable, "The call was cancelled."};

  if (call.task_id) {
    const UpdateTask update{
        call.plan_id, *call.task_id, {.status = TaskStatus::in_progress}, call.agent_id};
    const auto propose = [&](const LivePlan& live) {
      return propose_update(live, update, turn_.now);
    };
    auto started = co_await change_task(*plan, propose, caller, call);
    if (!started) co_return started.refusal();
    co_return co_await as_handout(std::move(*started));
  }

  if (auto problem = intents_.check_name(call.agent_id, caller)) co_return std::move(*problem);
  Handout handout = co_await hand_out_best(*plan, call, caller);
  const bool is_first_try = !request->waits_until;
  const Instant deadline =
      request->waits_until.value_or(turn_.now + from_seconds(call.wait_seconds));
  if (handout.reason != IdleReason::waiting || deadline <= turn_.now) co_return std::move(handout);
  request->waits_until = deadline;
  if (is_first_try) waits_.park(plan->serial, request, deadline);
  co_return std::nullopt;
}

Async<> PlanCalls::follow_intents() {
  for (const IntentRef& intent : queue_.take_lost_task_intents()) {
    const TaskLink link = intent->task.value_or(TaskLink{});
    Resident* plan = residents_.find(link.plan_id);
    if (plan == nullptr) continue;
    const auto give_back = [&](LivePlan& live) -> std::optional<PlanChanged> {
      const auto moved = take_back(live, link.task, intent->id);
      if (!moved) return std::nullopt;
      live.apply(*moved, turn_.now);
      live.take_newly_ready();
      return live.conclude({*moved}, turn_.now);
    };
    record(*plan, co_await residents_.ask(*plan, give_back));
  }
}

std::vector<PlanSerial> PlanCalls::take_stirred(bool have_intents_changed) {
  if (have_intents_changed) stirred_.merge(std::exchange(waiting_for_files_, {}));
  std::vector<PlanSerial> plans(stirred_.begin(), stirred_.end());
  stirred_.clear();
  return plans;
}

}  // namespace dibs::rules
