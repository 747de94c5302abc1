#pragma once

#include <filesystem>

#include "messages/refusal.hpp"
#include "messages/tools/place.hpp"

namespace dibs::analysis {

struct Worktree {
  const std::filesystem::path& top;
  /// `top`, if it is held open; the kernel then has less of each path to walk.
  int descriptor = -1;
};

/// Gives each entry the one spelling of its path, as seen from `worktree`, and drops repeated
/// entries. Follows symlinks, and marks what is a directory there with a slash.
Problem resolve_paths(Files& files, Worktree worktree, const tools::Place& place);

/// The same for one path. The refusal's message goes on from the field's name.
Result<std::string> resolve_path(std::string_view spelled, Worktree worktree);

}  // namespace dibs::analysis
