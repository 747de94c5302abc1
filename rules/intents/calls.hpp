#pragma once

#include <deque>
#include "rules/intents/queue.hpp"

namespace dibs::rules {

/// The record of a new intent, without its id.
std::shared_ptr<IntentRecord> new_intent(CreateIntent call, const Caller& caller, Identity identity,
                                         Instant now);

/// Decides the file intent calls of one environment.
class IntentCalls {
 public:
  IntentCalls(Queue& queue, Commons& commons, Turn& turn)
      : queue_(queue), ledger_(queue.ledger()), commons_(commons), turn_(turn) {}

  Async<MaybeReply> decide(CreateIntent& call, const RequestRef& request);
  Async<MaybeReply> decide(UpdateIntent& call, const RequestRef& request);
  Async<MaybeReply> decide(const GetIntent& call, const RequestRef& request);
  Async<MaybeReply> decide(const WaitForIntent& call, const RequestRef& request);
  Async<MaybeReply> decide(const DeleteIntent& call, const RequestRef& request);
  Async<MaybeReply> decide(const CheckOverlap& call, const RequestRef& request);
  Async<MaybeReply> decide(const GetBlocked& call, const RequestRef& request);
  Async<MaybeReply> decide(const GetHeldFiles& call, const RequestRef& request);

  template <IntentStatus Ending>
  Async<MaybeReply> decide(const CloseIntent<Ending>& call, const RequestRef& request) {
    return close(call.id, Ending, call.closed_by, call.force, request);
  }

  /// Answers the waits whose intent has left the queue, and those whose deadline is `until` or
  /// earlier.
  Async<> answer_waits(Instant until);

  [[nodiscard]] bool has_waits() const { return !queue_.waits().empty() || !deadlocked_.empty(); }

  /// Refuses a name that another open stdio connection has live intents under.
  [[nodiscard]] Problem check_name(const std::string& agent, const Caller& caller) const;

  /// A live intent with its overlap. `known` spares a survey if nothing has changed since it.
  Async<IntentReply> describe(const LiveIntent& intent, const Findings* known = nullptr) const;

 private:
  Async<MaybeReply> close(IntentId id, IntentStatus ending, const std::string& by, bool force,
                          const RequestRef& request);

  /// The intent, live or from the request's lookup. If it is neither, `otherwise` says what to
  /// reply.
  IntentRef find(IntentId id, const RequestRef& request, MaybeReply& otherwise);

  /// `intent` in its present state. It is live, or has ended in this turn or earlier.
  Async<IntentReply> describe_now(IntentRef intent);

  /// Adds the deadlock, if any, that a queued intent is in.
  Async<> report_deadlock(IntentReply& reply);

  [[nodiscard]] const LiveIntent* find_queued_twin(const CreateIntent& call,
                                                   const Owner* owner) const;
  /// Whether an active intent would conflict with another of its agent's, were it someone else's.
  Async<bool> meets_own_holders(const LiveIntent& intent) const;
  void pick_up(IntentId id, const Caller& caller);

  Queue& queue_;
  const Ledger& ledger_;
  Commons& commons_;
  Turn& turn_;
  /// Waiters that are worst-ranked in a deadlock just found, whose waits must return.
  std::vector<IntentId> deadlocked_;
  /// The latest deletions, which a record that was read from the history just before does not show.
  std::deque<IntentId> deleted_;
};

}  // namespace dibs::rules
