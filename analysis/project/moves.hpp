#pragma once

#include "analysis/project/project.hpp"

namespace dibs::analysis {

/// From the new path of each of these files that looks moved to its old one: it has the same
/// content, or the same name, or mostly the same definitions.
StringMap<std::string> find_moves(const Project& before, const Project& after,
                                  std::span<const std::string> changed);

}  // namespace dibs::analysis
