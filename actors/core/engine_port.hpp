#pragma once

#include <future>

#include "actors/core/core.hpp"

namespace dibs::actors {

/// The engine as a worker thread uses it, for one call. Each method blocks, and throws if the store
/// has failed.
class EnginePort {
 public:
  EnginePort(Core& core, Caller caller) : core_(core), caller_(std::move(caller)) {}

  /// `command` must be within bounds, with tidy paths. Afterwards `terms` has lost the riders that
  /// were committed with it.
  template <class Call>
  Result<typename Call::Reply> call(Call command, rules::InnerTerms& terms) {
    Reply reply = submit(std::move(command), terms);
    if (auto* refusal = std::get_if<Refusal>(&reply)) return std::move(*refusal);
    return std::get<typename Call::Reply>(std::move(reply));
  }

  template <class Call>
  Result<typename Call::Reply> call(Call command) {
    rules::InnerTerms none;
    return call(std::move(command), none);
  }

  /// The one that does not block: `done` runs on a thread of the engine.
  void call_then(Command command, std::function<void(Outcome&&)> done,
                 rules::InnerTerms* terms = nullptr) {
    // A repeat of the outer call must find the intent that it made. All else is safe to do again.
    Caller caller = caller_;
    if (!std::holds_alternative<CreateIntent>(command)) caller.retry.reset();
    const auto request =
        std::make_shared<rules::Request>(std::move(command), std::move(caller), std::move(done));
    request->inner = terms;
    core_.submit_inner(request);
  }

  /// Has an environment take one step that no command stands for.
  void run_errand(const std::string& environment,
                  std::function<rules::Async<>(rules::Environment&)> errand) {
    rules::InnerTerms terms{.errand = std::move(errand)};
    if (!call(GetStatus{environment}, terms)) std::rethrow_exception(store_failure());
  }

  /// Returns what `query(history)` does.
  template <class Query>
  std::invoke_result_t<Query, persistence::History&> read(const Query& query) {
    const auto result =
        std::make_shared<std::promise<std::invoke_result_t<Query, persistence::History&>>>();
    auto future = result->get_future();
    core_.store().read(
        [&query, result](persistence::History& history) { result->set_value(query(history)); },
        [result] { result->set_exception(store_failure()); }, true);
    return await(future);
  }

  void write(std::vector<Event> events) {
    const auto done = std::make_shared<std::promise<void>>();
    auto future = done->get_future();
    core_.store().commit(std::move(events), [done](bool is_synced) {
      is_synced ? done->set_value() : done->set_exception(store_failure());
    });
    core_.store().sync(true);
    await(future);
  }

  [[nodiscard]] Core& core() const { return core_; }
  [[nodiscard]] const Caller& caller() const { return caller_; }
  [[nodiscard]] Instant now() const { return core_.clock().now(); }

  /// Those that the inner calls brought.
  std::vector<Notice> notices;

 private:
  template <class T>
  T await(std::future<T>& future) const {
    if (Stepper* stepper = core_.stepper())
      stepper->run_until([&] { return future.wait_for(Duration{}) == std::future_status::ready; });
    return future.get();
  }

  static std::exception_ptr store_failure() {
    return std::make_exception_ptr(std::runtime_error("the store failed"));
  }

  Reply submit(Command command, rules::InnerTerms& terms) {
    const auto done = std::make_shared<std::promise<Outcome>>();
    auto future = done->get_future();
    call_then(
        std::move(command), [done](Outcome&& outcome) { done->set_value(std::move(outcome)); },
        &terms);
    Outcome outcome = await(future);
    notices.insert(notices.end(), outcome.notices.begin(), outcome.notices.end());
    return std::move(outcome.reply);
  }

  Core& core_;
  Caller caller_;
};

}  // namespace dibs::actors
