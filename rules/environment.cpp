#include "rules/environment.hpp"

#include "messages/invariant.hpp"
#include "rules/status.hpp"

namespace dibs::rules {
namespace {

Async<MaybeReply> at_once(Reply reply) {
  co_return std::move(reply);
}

}  // namespace

Environment::Environment(PathHost& paths, Commons& commons)
    : commons_(commons), queue_(paths, commons, turn_), intents_(queue_, commons, turn_) {}

void Environment::restore(std::span<const IntentRef> intents, Instant now) {
  turn_.now = now;
  for (const IntentRef& intent : intents) queue_.restore(intent);
}

Async<Decision> Environment::decide(RequestRef request, Instant now) {
  turn_.now = now;
  if (queue_.has_work_due()) co_await queue_.catch_up();

  if (request) {
    if (const std::string* agent = speaker_of(request->command)) {
      commons_.roster.heard_from(*agent, request->caller.session, now);
    }
    const std::size_t events_before = turn_.decision.events.size();
    const auto& retry = request->caller.retry;
    const auto repeated = retry ? commons_.remembered.recall(*retry, now) : std::nullopt;
    Async<MaybeReply> deciding = repeated ? repeat(*repeated, request) : dispatch(request);
    MaybeReply reply = co_await deciding;
    if (reply && retry && !repeated && turn_.decision.events.size() > events_before) {
      remember(*retry, *reply);
    }
    if (reply) turn_.decision.answers.push_back({request, {std::move(*reply)}});
    if (queue_.has_work_due()) co_await queue_.settle();
  }

  co_await intents_.answer_waits(is_stopping_ ? never : now);
  for (Answer& answer : turn_.decision.answers) add_notices(answer);
  co_return std::exchange(turn_.decision, {});
}

Async<MaybeReply> Environment::dispatch(const RequestRef& request) {
  const auto decide_call = [&]<class Call>(Call& call) -> Async<MaybeReply> {
    if constexpr (requires { intents_.decide(call, request); }) {
      return intents_.decide(call, request);
    } else if constexpr (std::is_same_v<Call, GetStatus>) {
      return at_once(status_of(queue_, commons_.roster, turn_.now));
    } else {
      invariant_failed("the history answers this call", __FILE__, __LINE__);
    }
  };
  return std::visit(decide_call, request->command);
}

Async<MaybeReply> Environment::repeat(const Subject& subject, const RequestRef& request) {
  const GetIntent get{subject.intent.value_or(IntentId{})};
  if (std::holds_alternative<DeleteIntent>(request->command)) co_return DeletedIntent{get.id};
  co_return co_await intents_.decide(get, request);
}

void Environment::remember(RetryKey key, const Reply& reply) {
  const auto subject_in = Overloaded{
      [](const IntentReply& intent) { return Subject{intent.id}; },
      [](const DeletedIntent& deleted) { return Subject{deleted.id}; },
      [](const auto& /*changes_nothing*/) { return Subject{}; },
  };
  const CallRemembered event{key, turn_.now, std::visit(subject_in, reply)};
  commons_.remembered.apply(event);
  turn_.decision.events.emplace_back(event);
}

const std::string* Environment::speaker_of(const Command& command) const {
  const auto speaker = [&]<class Call>(const Call& call) -> const std::string* {
    if constexpr (std::is_same_v<Call, CreateIntent>) {
      return &call.claimed_by;
    } else if constexpr (std::is_same_v<Call, CheckOverlap>) {
      return call.claimed_by ? &*call.claimed_by : nullptr;
    } else if constexpr (requires { call.closed_by; }) {
      return &call.closed_by;
    } else if constexpr (std::is_same_v<Call, UpdateIntent> ||
                         std::is_same_v<Call, WaitForIntent>) {
      // Only an owner has reason to make these; anyone may look with `get`.
      const LiveIntent* intent = queue_.ledger().find(call.id);
      return intent == nullptr ? nullptr : &intent->record->claimed_by;
    } else {
      return nullptr;
    }
  };
  return std::visit(speaker, command);
}

void Environment::add_notices(Answer& answer) {
  const Request& request = *answer.request;
  const std::string* agent = speaker_of(request.command);
  Outcome& outcome = answer.outcome;
  if (agent == nullptr || std::holds_alternative<Refusal>(outcome.reply) ||
      request.caller.listening.stop_requested()) {
    return;
  }
  outcome.notices = commons_.roster.take_notices(*agent);
  if (const auto* intent = std::get_if<IntentReply>(&outcome.reply)) {
    std::erase_if(outcome.notices, [&](const Notice& notice) {
      return notice.kind == NoticeKind::granted && notice.intent_id == intent->id;
    });
  }
}

}  // namespace dibs::rules
