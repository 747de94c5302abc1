#pragma once

#include <string>
#include <vector>

#include "analysis/git/repository.hpp"

/// Commands on the store's history as a whole. Each returns its exit status, or throws with a
/// message for the user.
namespace dibs::cli {

struct LogOptions {
  /// From the top of the worktree.
  std::vector<std::string> paths;
  std::uint64_t after = 0;
  bool follows = false;
};

int show_log(const analysis::Location& location, const LogOptions& options, bool as_json);
int back_up(const analysis::Location& location, const std::filesystem::path& directory,
            bool as_json);
int check_store(const analysis::Location& location, bool as_json);

}  // namespace dibs::cli
