#include "rules/environment/environment.hpp"

#include "messages/invariant.hpp"
#include "rules/environment/status.hpp"

namespace dibs::rules {
namespace {

Async<MaybeReply> at_once(Reply reply) {
  co_return std::move(reply);
}

/// Whether the caller has to wait, or has found its files taken.
bool is_held_up(const MaybeReply& reply, const Request& request) {
  if (!reply)
    return request.waits_until ||
           (std::holds_alternative<WaitForIntent>(request.command) && !request.archived);
  const auto* intent = std::get_if<IntentReply>(&*reply);
  const auto* refusal = std::get_if<Refusal>(&*reply);
  return (intent != nullptr && intent->status == IntentStatus::queued) ||
         (refusal != nullptr && refusal->code == Code::conflict);
}

Subject subject_of(const Command& command, const Reply& reply) {
  Subject subject;
  const auto note = [&]<class T>(const T& value) {
    if constexpr (requires { value.plan_id; }) subject.plan_id = value.plan_id;
    if constexpr (requires {
                    { value.id } -> std::same_as<const IntentId&>;
                  })
      subject.intent = value.id;
    if constexpr (std::is_base_of_v<Task, T>) subject.task_id = value.id;
    if constexpr (std::is_same_v<T, Handout>) {
      if (value.task) subject = {value.task->intent_id, subject.plan_id, value.task->id};
    }
  };
  std::visit(note, command);
  std::visit(note, reply);
  return subject;
}

}  // namespace

Environment::Environment(const std::string& name, PathHost& paths, PlanHost& plans,
                         Commons& commons)
    : commons_(commons),
      queue_(paths, commons, turn_),
      intents_(queue_, commons, turn_),
      plans_(name, plans, queue_, intents_, commons, turn_) {}

Async<Decision> Environment::restore(Restored restored, Instant now) {
  turn_.now = now;
  for (const IntentRef& intent : restored.intents) queue_.restore(intent);
  for (WholePlan& plan : restored.plans) co_await plans_.residents().load(std::move(plan));
  co_return co_await decide(nullptr, now);
}

Async<Decision> Environment::decide(RequestRef request, Instant now) {
  turn_.now = now;
  if (queue_.has_work_due()) co_await queue_.catch_up();
  if (!is_settled()) co_await settle();
  // Those who have waited come before a newcomer.
  if (!plans_.waits().empty()) co_await serve_waiting_claims();

  if (request) {
    if (const std::string* agent = speaker_of(*request)) {
      commons_.roster.heard_from(*agent, request->caller.session, now);
    }
    co_await serve(request);
    if (!plans_.waits().empty()) co_await serve_waiting_claims();
  }

  if (intents_.has_waits()) co_await intents_.answer_waits(is_stopping_ ? never : now);
  plans_.residents().evict_idle();
  for (Answer& answer : turn_.decision.answers) add_notices(answer);
  co_return std::exchange(turn_.decision, {});
}

Async<bool> Environment::serve(RequestRef request) {
  const std::size_t events_before = turn_.decision.events.size();
  const auto& retry = request->caller.retry;
  const auto repeated = retry ? commons_.remembered.recall(*retry, turn_.now) : std::nullopt;
  Async<MaybeReply> deciding = repeated ? repeat(*repeated, request) : dispatch(request);
  MaybeReply reply = co_await deciding;
  if (auto& events = turn_.decision.events; reply && !repeated && events.size() > events_before) {
    if (request->inner != nullptr)
      std::ranges::move(std::exchange(request->inner->riders, {}), std::back_inserter(events));
    if (retry) remember(*retry, request->command, *reply);
  }
  if (request->caller.identity.self != 0 && is_held_up(reply, *request))
    co_await automatic_.give_way(request->caller.identity);
  if (reply) turn_.decision.answers.emplace_back(request, std::move(*reply));
  if (!is_settled()) co_await settle();
  const auto& lookups = turn_.decision.lookups;
  co_return reply || (!lookups.empty() && lookups.back() == request);
}

Async<> Environment::settle() {
  co_await queue_.settle();
  if (queue_.has_lost_task_intents()) co_await plans_.follow_intents();
}

Async<> Environment::serve_waiting_claims() {
  auto& waits = plans_.waits();
  for (;;) {
    const std::vector<PlanSerial> stirred = plans_.take_stirred(queue_.take_has_changed());
    if (stirred.empty()) {
      const RequestRef request = waits.take_due(is_stopping_ ? never : turn_.now);
      if (!request) co_return;
      request->waits_until = turn_.now;
      co_await serve(request);
    }
    for (const PlanSerial plan : stirred) {
      Parked<PlanSerial>::Arrival arrival = 0;
      while (const RequestRef request = waits.next_after(plan, arrival)) {
        const bool is_answered = co_await serve(request);
        if (is_answered) waits.remove(plan, arrival);
        if (!is_answered && plans_.was_dry()) break;
      }
    }
  }
}

Async<MaybeReply> Environment::run_errand(const InnerTerms& terms) {
  co_await terms.errand(*this);
  co_return Status{};
}

Async<MaybeReply> Environment::dispatch(const RequestRef& request) {
  if (request->inner != nullptr && request->inner->errand) return run_errand(*request->inner);
  const auto decide_call = [&]<class Call>(Call& call) -> Async<MaybeReply> {
    if constexpr (requires { intents_.decide(call, request); }) {
      return intents_.decide(call, request);
    } else if constexpr (requires { plans_.decide(call, request); }) {
      return plans_.decide(call, request);
    } else if constexpr (std::is_same_v<Call, GetStatus>) {
      return at_once(status_of(queue_, commons_.roster, turn_.now));
    } else {
      invariant_failed("the history answers this call", __FILE__, __LINE__);
    }
  };
  return std::visit(decide_call, request->command);
}

Async<MaybeReply> Environment::repeat(const Subject& subject, const RequestRef& request) {
  if (subject.plan_id) co_return co_await plans_.repeat(subject, request);
  const GetIntent get{subject.intent.value_or(IntentId{})};
  if (std::holds_alternative<DeleteIntent>(request->command)) co_return DeletedIntent{get.id};
  co_return co_await intents_.decide(get, request);
}

void Environment::remember(RetryKey key, const Command& command, const Reply& reply) {
  const CallRemembered event{key, turn_.now, subject_of(command, reply)};
  commons_.remembered.apply(event);
  turn_.decision.events.emplace_back(event);
}

const std::string* Environment::speaker_of(const Request& request) const {
  const auto speaker = [&]<class Call>(const Call& call) -> const std::string* {
    if constexpr (std::is_same_v<Call, CreateIntent>) {
      return &call.claimed_by;
    } else if constexpr (std::is_same_v<Call, CheckOverlap>) {
      return call.claimed_by ? &*call.claimed_by : nullptr;
    } else if constexpr (requires { call.closed_by; }) {
      return &call.closed_by;
    } else if constexpr (std::is_same_v<Call, UpdateIntent> ||
                         std::is_same_v<Call, WaitForIntent>) {
      if constexpr (std::is_same_v<Call, UpdateIntent>) {
        if (call.updated_by) return &*call.updated_by;
      }
      // Only an owner has reason to make these, but one from another connection is a stranger's.
      const LiveIntent* intent = queue_.ledger().find(call.id);
      if (intent == nullptr) return nullptr;
      const std::string& owner = intent->record->claimed_by;
      return commons_.roster.is_own_channel(owner, request.caller.session) ? &owner : nullptr;
    } else if constexpr (std::is_same_v<Call, ClaimNext>) {
      return &call.agent_id;
    } else if constexpr (std::is_same_v<Call, UpdateTask>) {
      return call.agent_id ? &*call.agent_id : nullptr;
    } else {
      return nullptr;
    }
  };
  const std::string* agent = std::visit(speaker, request.command);
  return agent != nullptr && request.caller.may_act_as(*agent) ? agent : nullptr;
}

void Environment::add_notices(Answer& answer) {
  const Request& request = *answer.request;
  const std::string* agent = speaker_of(request);
  Outcome& outcome = answer.outcome;
  if (request.caller.listening.stop_requested()) return;
  outcome.notices = automatic_.take_notices(request.caller.identity);
  if (agent == nullptr || std::holds_alternative<Refusal>(outcome.reply)) return;
  std::ranges::move(commons_.roster.take_notices(*agent), std::back_inserter(outcome.notices));
  if (const auto* intent = std::get_if<IntentReply>(&outcome.reply)) {
    std::erase_if(outcome.notices, [&](const Notice& notice) {
      return notice.kind == NoticeKind::granted && notice.intent_id == intent->id;
    });
  }
}

}  // namespace dibs::rules
