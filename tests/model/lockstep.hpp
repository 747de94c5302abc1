#pragma once

#include "tests/model/dice.hpp"
#include "tests/model/naive_plans.hpp"
#include "tests/support/test_engine.hpp"

namespace dibs::test {

/// Gives the engine and the naive model the same random life, and fails where they differ.
class Lockstep {
 public:
  /// `plan_percent` of the calls are plan calls.
  Lockstep(unsigned seed, int plan_percent, EngineOptions options = {})
      : dice_(seed), plan_percent_(plan_percent), engine_(std::move(options)) {}

  [[nodiscard]] const TestEngine& engine() const { return engine_; }

  /// Fails unless `engine`, this one or another, has the model's plans.
  void compare_plans(Engine& engine);

  /// One command, jump of the clock, change of connection or restart.
  void step();

 protected:
  /// Now and then moves the clock, closes a connection or, one time in `rarity`, restarts. Says
  /// whether it did.
  bool disturb(std::size_t rarity);
  Command random_call();
  /// Does what must come before the call, and returns its caller.
  Caller prepare(const Command& command);
  /// Gives the model the call, fails unless it replies as the engine did, and returns that reply in
  /// words.
  std::string expect(const Command& command, const Reply& engines);
  void run(const Command& command);
  Caller connect(const std::string& agent);
  void disconnect(const std::string& agent);
  void compare_all_intents();

  Dice dice_;
  int plan_percent_;
  TestEngine engine_;
  NaiveIntents model_{start_of_time};
  NaivePlans plans_{model_};
  std::set<std::string> connected_;
  std::map<std::string, std::map<std::uint64_t, std::uint64_t>> engine_fence_of_;
};

}  // namespace dibs::test
