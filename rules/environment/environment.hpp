#pragma once

#include "rules/guards/automatic_claims.hpp"
#include "rules/intents/calls.hpp"
#include "rules/plans/calls.hpp"

namespace dibs::rules {

/// The rules of one environment. It takes one step at a time: each must be done before the next
/// begins. A step first deals with all that has fallen due.
class Environment {
 public:
  Environment(const std::string& name, PathHost& paths, PlanHost& plans, Commons& commons);

  /// The first step, if there is anything to take back.
  Async<Decision> restore(Restored restored, Instant now);

  /// A null request is a tick, which is harmless when early, late or repeated.
  Async<Decision> decide(RequestRef request, Instant now);

  /// From the next step on, no call waits.
  void stop_waiting() { is_stopping_ = true; }

  void notice_closed_connection() {
    queue_.notice_closed_connection();
    queue_.waits().abandon_unheard();
    plans_.waits().abandon_unheard();
  }

  /// For errands.
  AutomaticClaims& automatic_claims() { return automatic_; }
  [[nodiscard]] const Queue& queue() const { return queue_; }

  /// When the next tick is needed.
  [[nodiscard]] Instant next_deadline() const {
    return std::min(queue_.next_deadline(), plans_.next_deadline());
  }

  [[nodiscard]] bool is_empty() const {
    return queue_.ledger().intents().empty() && plans_.residents().empty();
  }

 private:
  /// Decides a call, once or again, and says whether it is answered.
  Async<bool> serve(RequestRef request);
  /// Lets the queue and the plans follow from what has changed.
  Async<> settle();
  [[nodiscard]] bool is_settled() const {
    return !queue_.has_work_due() && !queue_.has_lost_task_intents();
  }
  Async<> serve_waiting_claims();

  Async<MaybeReply> dispatch(const RequestRef& request);
  Async<MaybeReply> run_errand(const InnerTerms& terms);
  Async<MaybeReply> repeat(const Subject& subject, const RequestRef& request);
  void remember(RetryKey key, const Command& command, const Reply& reply);

  /// The agent that makes the call, as far as the call tells.
  [[nodiscard]] const std::string* speaker_of(const Request& request) const;
  void add_notices(Answer& answer);

  Commons& commons_;
  Turn turn_;
  Queue queue_;
  IntentCalls intents_;
  PlanCalls plans_;
  AutomaticClaims automatic_{queue_, commons_, turn_};
  bool is_stopping_ = false;
};

}  // namespace dibs::rules
