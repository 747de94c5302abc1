#include <cstdlib>

#include "tests/model/lockstep.hpp"

namespace dibs::test {
namespace {

TEST_CASE("the engine agrees with the naive model", "[model]") {
  const unsigned seed = GENERATE(range(0U, setting("DIBS_TEST_SEEDS", 40)));
  Lockstep lockstep{seed, seed % 2 == 0 ? 0 : 70};
  for (int step = 0; step < 300; ++step) {
    CAPTURE(seed, step);
    lockstep.step();
  }
}

}  // namespace
}  // namespace dibs::test
