#pragma once

#include "tests/model/dice.hpp"
#include "tests/support/test_engine.hpp"

namespace dibs::test {

/// Gives the engine and the naive model the same random life, and fails where they differ.
class Lockstep {
 public:
  explicit Lockstep(unsigned seed) : dice_(seed) {}

  /// One command, jump of the clock, change of connection or restart.
  void step();

 private:
  Command random_command();
  IntentId random_id();
  void run(const Command& command);
  Caller connect(const std::string& agent);
  void disconnect(const std::string& agent);
  void compare_all_intents();

  Dice dice_;
  TestEngine engine_;
  NaiveIntents model_{start_of_time};
  std::set<std::string> connected_;
  std::map<std::string, std::map<std::uint64_t, std::uint64_t>> engine_fence_of_;
};

}  // namespace dibs::test
