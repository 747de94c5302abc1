#pragma once

#include "rules/intents/calls.hpp"

namespace dibs::rules {

/// The rules of one environment. It takes one step at a time: each must be done before the next
/// begins. A step first deals with all that has fallen due.
class Environment {
 public:
  Environment(PathHost& paths, Commons& commons);

  /// Takes back stored intents. A `tick` must follow.
  void restore(std::span<const IntentRef> intents, Instant now);

  Async<Decision> decide(RequestRef request, Instant now);

  /// Harmless when early, late or repeated.
  Async<Decision> tick(Instant now) { return decide(nullptr, now); }

  /// From the next step on, no call waits.
  void stop_waiting() { is_stopping_ = true; }

  void notice_closed_connection() { queue_.notice_closed_connection(); }

  /// When the next `tick` is needed.
  [[nodiscard]] Instant next_deadline() const { return queue_.next_deadline(); }

  [[nodiscard]] bool is_empty() const { return queue_.ledger().intents().empty(); }

 private:
  Async<MaybeReply> dispatch(const RequestRef& request);
  Async<MaybeReply> repeat(const Subject& subject, const RequestRef& request);
  void remember(RetryKey key, const Reply& reply);

  /// The agent that makes the call, as far as the call tells.
  [[nodiscard]] const std::string* speaker_of(const Command& command) const;
  void add_notices(Answer& answer);

  Commons& commons_;
  Turn turn_;
  Queue queue_;
  IntentCalls intents_;
  bool is_stopping_ = false;
};

}  // namespace dibs::rules
