#pragma once

#include "analysis/project/project.hpp"
#include "rules/paths/path_set.hpp"

namespace dibs::analysis {

/// What lies around a scope in the graph of imports.
struct Reach {
  /// All but the nearby work.
  BlastRadius radius;
  /// The files outside the scope that import it, or that it imports.
  std::vector<std::string> neighbours;
  /// The scope's highest value of each measure.
  Thresholds worst{0, 0, 0};
};

Reach reach_of(const Project& project, const rules::PathSet& scope);

}  // namespace dibs::analysis
