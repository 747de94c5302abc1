#include "tests/model/simulation.hpp"

namespace dibs::test {
namespace {

TEST_CASE("the simulated engine agrees with the naive model", "[simulation]") {
  const auto end =
      std::chrono::steady_clock::now() + std::chrono::seconds{setting("DIBS_TEST_SECONDS", 60)};
  const unsigned first = setting("DIBS_TEST_SEED", 1);
  Simulation::Counts counts;
  unsigned seed = first;
  do {
    INFO("to replay it: ./dev soak 0 " << seed);
    Simulation{seed++, counts}.live();
  } while (std::chrono::steady_clock::now() < end);
  std::printf("seeds %u to %u: %lu commands, %lu waits, %lu verdicts, %lu power cuts\n", first,
              seed - 1, counts.commands, counts.waits, counts.changes, counts.power_cuts);
}

TEST_CASE("a seed replays the same life") {
  const unsigned seed = GENERATE(range(1U, 13U));
  CAPTURE(seed);
  Simulation::Counts first;
  Simulation::Counts second;
  Simulation{seed, first}.live();
  Simulation{seed, second}.live();
  CHECK(first.digest == second.digest);
}

}  // namespace
}  // namespace dibs::test
