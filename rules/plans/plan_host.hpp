#pragma once

#include <coroutine>
#include <functional>
#include <optional>

#include "rules/plans/live_plan.hpp"

namespace dibs::rules {

enum class PlanHandle : std::uint32_t {};

using PlanErrand = std::function<void(LivePlan&)>;

/// Where an environment's plans live: in the engine, one actor each.
class PlanHost {
 public:
  virtual ~PlanHost() = default;

  /// Starts an empty plan.
  virtual PlanHandle open_plan() = 0;
  virtual void close_plan(PlanHandle plan) = 0;
  /// Has the plan's owner run `errand`, and then resumes `asker`.
  virtual void visit(PlanHandle plan, PlanErrand errand, std::coroutine_handle<> asker) = 0;
};

/// Awaits what `errand(plan)` returns. The asker is suspended meanwhile, so the errand may use the
/// asker's variables.
template <class Errand>
class PlanAnswer {
 public:
  PlanAnswer(PlanHost& host, PlanHandle plan, const Errand& errand)
      : host_(host), plan_(plan), errand_(errand) {}

  [[nodiscard]] bool await_ready() const { return false; }
  void await_suspend(std::coroutine_handle<> asker) {
    host_.visit(
        plan_, [this](LivePlan& plan) { answer_.emplace(errand_(plan)); }, asker);
  }
  auto await_resume() { return std::move(*answer_); }

 private:
  PlanHost& host_;
  PlanHandle plan_;
  const Errand& errand_;
  std::optional<std::invoke_result_t<const Errand&, LivePlan&>> answer_;
};

}  // namespace dibs::rules
