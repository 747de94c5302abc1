#include <cstdlib>

#include "tests/model/lockstep.hpp"

namespace dibs::test {
namespace {

unsigned number_of_seeds() {
  const char* wanted = std::getenv("DIBS_TEST_SEEDS");
  return wanted == nullptr ? 40 : std::stoul(wanted);
}

TEST_CASE("the engine agrees with the naive model", "[model]") {
  const unsigned seed = GENERATE(range(0U, number_of_seeds()));
  Lockstep lockstep{seed, seed % 2 == 0 ? 0 : 70};
  for (int step = 0; step < 300; ++step) {
    CAPTURE(seed, step);
    lockstep.step();
  }
}

}  // namespace
}  // namespace dibs::test
