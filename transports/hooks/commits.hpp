#pragma once

#include <filesystem>
#include <string>
#include <vector>

/// Which files a commit takes, from the top of the worktree. Both throw `GitError`.
namespace dibs::hooks {

/// Those that are staged, less what a merge brings in.
std::vector<std::string> committed_files(const std::filesystem::path& top);

/// Those that a shell command looks about to commit, by its words alone.
std::vector<std::string> files_to_be_committed(std::string_view command,
                                               const std::filesystem::path& top,
                                               const std::filesystem::path& directory);

}  // namespace dibs::hooks
