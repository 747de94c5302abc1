#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace dibs::analysis {

/// Of these absolute paths, those that lie in the repository of the worktree `own` and that git
/// does not ignore: tidy, in order, and by the top of their worktree. Throws `GitError`.
std::map<std::filesystem::path, std::vector<std::string>> guarded_files(
    const std::vector<std::string>& paths, const std::filesystem::path& own);

}  // namespace dibs::analysis
