#pragma once

#include "bench/workload.hpp"

namespace dibs::bench {

/// A git repository of real code.
struct Tree {
  std::filesystem::path top;
  std::vector<std::filesystem::path> sources;
};

/// Each copy's sources differ by a comment, so that none is found in the cache of another.
Tree plant_django(const Scratch& scratch, int copies);

}  // namespace dibs::bench
