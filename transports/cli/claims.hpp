#pragma once

#include <string>
#include <vector>

#include "analysis/git/repository.hpp"

/// Claims for people and shell scripts. Each returns the exit status.
namespace dibs::cli {

struct ClaimOptions {
  /// As typed in `directory`.
  std::vector<std::string> paths;
  std::filesystem::path directory;
  std::string agent;
  std::string description;
  bool waits = false;
  bool as_json = false;
};

int claim(const analysis::Location& location, const ClaimOptions& options);

int release(const analysis::Location& location, const std::string& id, bool as_json);

/// Waits its turn, and holds the files for as long as the command runs.
int run_holding(const analysis::Location& location, ClaimOptions options,
                std::vector<std::string> command);

}  // namespace dibs::cli
