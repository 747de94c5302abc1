#include "rules/plans/calls.hpp"
#include "rules/plans/records.hpp"
#include "rules/plans/report.hpp"

namespace dibs::rules {
namespace {

Reply first_page(LivePlan& plan, Instant now) {
  PlanWithTasks reply = *describe_plan(plan, {}, now);
  if (reply.next_cursor) reply.shortened = {"tasks"};
  return reply;
}

}  // namespace

void PlanCalls::record(Resident& plan, std::optional<PlanChanged> event) {
  if (!event) return;
  residents_.note(plan, event->progress.counts);
  if (waits_.has_any(plan.serial)) stirred_.insert(plan.serial);
  turn_.decision.events.emplace_back(std::move(*event));
}

Async<MaybeReply> PlanCalls::decide(CreatePlan& call, const RequestRef& request) {
  MaybeReply reply;
  Resident* plan = residents_.found(call.plan_id, request, reply);
  if (plan == nullptr) co_return reply;

  const auto load = [&](LivePlan& live) {
    const PlanTerms terms{plan->id,        call.name,           call.description, call.agent_id,
                          call.agent_name, call.environment_id, turn_.now};
    return load_new_plan(live, {terms, plan->serial, call.status}, std::move(call.tasks));
  };
  auto loaded = co_await residents_.ask(*plan, load);
  Problem problem = loaded ? Problem{} : loaded.refusal();
  std::vector<FileCheck> checks;
  while (!problem && checks.size() < loaded->second.size()) {
    const Work& work = loaded->second[checks.size()];
    const Caller assignee = on_behalf(request->caller);
    checks.push_back(co_await files_.check(work, assignee));
    if (checks.back().findings.is_blocked()) problem = files_.refusal(work, checks.back());
  }
  if (!problem) problem = TaskFiles::check_among_themselves(loaded->second, checks);
  if (problem) {
    residents_.evict(*plan);
    co_return std::move(*problem);
  }

  std::vector<PlanChange>& changes = loaded->first;
  const std::vector<Work>& starts = loaded->second;
  std::vector<IntentId> intents(starts.size());
  for (std::size_t i = 0; i < starts.size(); ++i)
    intents[i] = files_.grant(starts[i], checks[i], plan->id, on_behalf(request->caller));
  const auto conclude = [&](LivePlan& live) {
    for (std::size_t i = 0; i < starts.size(); ++i) {
      live.apply(changes.emplace_back(hand_out(live, starts[i], intents[i])), turn_.now);
    }
    PlanChanged event = live.conclude(std::move(changes), turn_.now);
    reply = first_page(live, turn_.now);
    return event;
  };
  record(*plan, co_await residents_.ask(*plan, conclude));
  co_return reply;
}

Async<MaybeReply> PlanCalls::decide(const GetPlan& call, const RequestRef& request) {
  MaybeReply otherwise;
  const Resident* plan = co_await residents_.fetch(call.plan_id, request, otherwise);
  if (plan == nullptr) co_return otherwise;
  const auto describe = [&](LivePlan& live) -> Reply {
    auto described = describe_plan(live, call, turn_.now);
    return described ? Reply{std::move(*described)} : described.refusal();
  };
  co_return co_await residents_.ask(*plan, describe);
}

Async<MaybeReply> PlanCalls::decide(const UpdatePlan& call, const RequestRef& request) {
  MaybeReply reply;
  Resident* plan = co_await residents_.fetch(call.plan_id, request, reply);
  if (plan == nullptr) co_return reply;
  const auto update = [&](LivePlan& live) {
    auto changed = std::make_shared<PlanRecord>(live.stored().record);
    changed->name = call.name.value_or(changed->name);
    changed->given_status = call.status.value_or(changed->given_status);
    if (call.description) changed->description = call.description;
    if (call.agent_id) changed->agent_id = call.agent_id;
    if (call.agent_name) changed->agent_name = call.agent_name;
    const PlanChange change = PlanWritten{std::move(changed)};
    live.apply(change, turn_.now);
    PlanChanged event = live.conclude({change}, turn_.now);
    reply = present(live.stored());
    return event;
  };
  record(*plan, co_await residents_.ask(*plan, update));
  co_return reply;
}

Async<MaybeReply> PlanCalls::decide(const DeletePlan& call, const RequestRef& request) {
  MaybeReply otherwise;
  const Resident* plan = co_await residents_.fetch(call.plan_id, request, otherwise);
  if (plan == nullptr) co_return otherwise;
  const auto abandon = [&](LivePlan& live) { return live.abandon(turn_.now); };
  std::vector<IntentId> intents = co_await residents_.ask(*plan, abandon);
  std::ranges::sort(intents);
  for (const IntentId intent : intents) files_.end(intent, IntentStatus::cancelled, std::nullopt);
  turn_.decision.events.emplace_back(PlanDeleted{plan->serial, turn_.now});
  while (RequestRef waiting = waits_.take_first(plan->serial)) {
    turn_.decision.answers.push_back(
        {std::move(waiting), {Refusal{Code::not_found, "The plan was deleted.", "planId"}}});
  }
  residents_.evict(*plan);
  co_return DeletedPlan{call.plan_id};
}

Async<MaybeReply> PlanCalls::repeat(const Subject& subject, const RequestRef& request) {
  const Command& command = request->command;
  const std::string plan_id = subject.plan_id.value_or("");
  if (std::holds_alternative<DeletePlan>(command)) co_return DeletedPlan{plan_id};
  MaybeReply reply;
  const Resident* plan = co_await residents_.fetch(plan_id, request, reply);
  if (plan == nullptr) co_return reply;

  const auto describe = [&](LivePlan& live) -> Reply {
    if (std::holds_alternative<CreatePlan>(command)) return first_page(live, turn_.now);
    if (std::holds_alternative<UpdatePlan>(command)) return present(live.stored());
    const auto task = live.graph().find(subject.task_id.value_or(""));
    if (!task)
      return Refusal{Code::not_found, "The plan has been deleted and made anew since.", "planId"};
    Task shown = describe_task(live.graph(), *task);
    if (std::holds_alternative<AddTask>(command)) return shown;
    if (std::holds_alternative<UpdateTask>(command)) return UpdatedTask{std::move(shown)};
    return Handout{std::move(shown), std::nullopt, dependency_results(live.graph(), *task)};
  };
  Reply described = co_await residents_.ask(*plan, describe);
  if (auto* handout = std::get_if<Handout>(&described)) {
    const GetIntent get{subject.intent.value_or(IntentId{})};
    reply = co_await intents_.decide(get, request);
    if (!reply) co_return reply;
    if (auto* intent = std::get_if<IntentReply>(&*reply)) handout->intent = std::move(*intent);
  }
  co_return std::move(described);
}

}  // namespace dibs::rules
