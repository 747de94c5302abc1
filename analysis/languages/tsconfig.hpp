#pragma once

#include "analysis/project/project.hpp"

namespace dibs::analysis {

struct Aliased {
  /// To be tried in order.
  std::vector<std::string> paths;
  /// It cannot be a package instead.
  bool must_exist = false;
};

/// Where `paths` and `baseUrl` of the nearest `tsconfig.json` or `jsconfig.json` send a specifier.
Aliased through_tsconfig(const Project& project, const Source& importer,
                         const std::string& specifier);

}  // namespace dibs::analysis
