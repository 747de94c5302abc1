#pragma once

#include "rules/async.hpp"
#include "rules/commons.hpp"
#include "rules/plans/plan_host.hpp"
#include "rules/request.hpp"

namespace dibs::rules {

/// A plan that is in memory.
struct Resident {
  PlanHandle handle{};
  std::string id;
  PlanSerial serial;
  /// When it leaves memory, unless it is used first. Never, while a task runs.
  Instant leaves_at = never;
  Duration stay{};
};

/// The plans that one environment has in memory. One with no running task leaves once it has been
/// idle for a while, and comes back from the history when a call names it.
class Residents {
 public:
  /// Both outlast any wait.
  static constexpr std::chrono::minutes stay_when_finished{1};
  static constexpr std::chrono::minutes stay_when_unfinished{30};

  Residents(std::string environment, PlanHost& host, Commons& commons, Turn& turn)
      : environment_(std::move(environment)), host_(host), commons_(commons), turn_(turn) {}

  template <class Errand>
  PlanAnswer<Errand> ask(const Resident& plan, const Errand& errand) const {
    return {host_, plan.handle, errand};
  }

  [[nodiscard]] Resident* find(std::string_view id);

  /// The plan, from memory or from the request's lookup. If it is neither, `otherwise` says what to
  /// reply: nothing, if the request has been sent to the history.
  Async<Resident*> fetch(std::string id, const RequestRef& request, MaybeReply& otherwise);

  /// Takes the id for a new, empty plan, or makes one up. Null, with `otherwise`, as for `fetch`.
  Resident* found(const std::optional<std::string>& id, const RequestRef& request,
                  MaybeReply& otherwise);

  /// Loads a plan that has moved in.
  Async<Resident*> load(WholePlan plan);

  /// Starts the plan's stay again, for as long as its tasks call for.
  void note(Resident& plan, const Tally<TaskStatus>& counts);

  void evict(const Resident& plan);
  void evict_idle();

  [[nodiscard]] Instant next_deadline() const {
    return departures_.empty() ? never : departures_.begin()->first;
  }
  [[nodiscard]] bool empty() const { return plans_.empty(); }

 private:
  Resident& open(const std::string& id, PlanSerial serial);
  void renew(Resident& plan);
  void send_to_history(const std::string& id, const RequestRef& request);

  std::string environment_;
  PlanHost& host_;
  Commons& commons_;
  Turn& turn_;
  StringMap<std::unique_ptr<Resident>> plans_;
  std::set<std::pair<Instant, const Resident*>> departures_;
};

}  // namespace dibs::rules
