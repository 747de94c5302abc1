#pragma once

#include <filesystem>

#include "rules/guards/activity.hpp"

/// Notices changes to the files that some intents hold above level 1. Beneath a directory or
/// pattern, files that git ignores are left out. Both throw `GitError`.
namespace dibs::analysis {

rules::Watch start_watch(const std::filesystem::path& worktree, std::vector<IntentRef> holders);

/// In order.
std::vector<std::string> changed_since(const rules::Watch& watch,
                                       const std::filesystem::path& worktree);

}  // namespace dibs::analysis
