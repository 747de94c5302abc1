#pragma once

#include "rules/parked.hpp"
#include "rules/plans/residents.hpp"
#include "rules/plans/task_files.hpp"

namespace dibs::rules {

/// Decides the plan calls of one environment. A plan proposes, the intents agree or refuse, and
/// then both change in the same decision.
class PlanCalls {
 public:
  PlanCalls(const std::string& environment, PlanHost& host, Queue& queue, IntentCalls& intents,
            Commons& commons, Turn& turn)
      : residents_(environment, host, commons, turn),
        files_(environment, queue, commons, turn),
        queue_(queue),
        intents_(intents),
        turn_(turn) {}

  Async<MaybeReply> decide(CreatePlan& call, const RequestRef& request);
  Async<MaybeReply> decide(AddTask& call, const RequestRef& request);
  Async<MaybeReply> decide(const GetPlan& call, const RequestRef& request);
  Async<MaybeReply> decide(const UpdatePlan& call, const RequestRef& request);
  Async<MaybeReply> decide(UpdateTask& call, const RequestRef& request);
  Async<MaybeReply> decide(const ClaimNext& call, const RequestRef& request);
  Async<MaybeReply> decide(const DeletePlan& call, const RequestRef& request);

  /// The reply to a repeated call: what it changed, as that is now.
  Async<MaybeReply> repeat(const Subject& subject, const RequestRef& request);

  /// Takes back the tasks whose intents have been lost.
  Async<> follow_intents();

  /// The parked `claim_next` calls, by plan. They are served by deciding them again.
  Parked<PlanSerial>& waits() { return waits_; }

  /// The plans whose waits may be served now.
  std::vector<PlanSerial> take_stirred(bool have_intents_changed);

  /// Whether the last `claim_next` that went on waiting found no ready task for anyone.
  [[nodiscard]] bool was_dry() const { return was_dry_; }

  Residents& residents() { return residents_; }
  [[nodiscard]] const Residents& residents() const { return residents_; }
  [[nodiscard]] Instant next_deadline() const {
    return std::min(waits_.next_deadline(), residents_.next_deadline());
  }

 private:
  /// A task as a call has left it.
  struct Changed {
    UpdatedTask task;
    std::vector<DependencyResult> dependency_results;
  };

  /// Asks the plan for a proposal and carries it out, intents included.
  template <class Propose>
  Async<Result<Changed>> change_task(Resident& plan, const Propose& propose, const Caller& claimant,
                                     const ClaimNext& terms);
  Async<Changed> start(Resident& plan, Proposal proposal, FileCheck check, const Caller& claimant,
                       const ClaimNext& terms);
  static Changed carry_out(LivePlan& plan, Proposal& proposal, IntentId granted, Instant now,
                           std::optional<PlanChanged>& event);
  void record(Resident& plan, std::optional<PlanChanged> event);

  Async<Handout> hand_out_best(Resident& plan, const ClaimNext& call, const Caller& caller);
  Async<Handout> as_handout(Changed started);

  Residents residents_;
  TaskFiles files_;
  Queue& queue_;
  IntentCalls& intents_;
  Turn& turn_;
  Parked<PlanSerial> waits_;
  std::set<PlanSerial> stirred_;
  /// Plans with a wait that found ready tasks, and their files taken.
  std::set<PlanSerial> waiting_for_files_;
  bool was_dry_ = false;
};

}  // namespace dibs::rules
