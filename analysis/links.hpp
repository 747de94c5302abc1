#pragma once

#include <filesystem>
#include <optional>
#include <string>

/// Where a path really leads.
namespace dibs::analysis {

/// Follows every link on the way, also one whose target is still to be made. Throws if it cannot.
std::filesystem::path real_path(const std::filesystem::path& path);

struct PathInWorktree {
  std::filesystem::path top;
  std::string path;
};

/// Where an absolute path lies in the repository of the worktree `own`, if it does. Follows
/// symlinks.
std::optional<PathInWorktree> find_in_repository(const std::filesystem::path& path,
                                                 const std::filesystem::path& own);

/// If `spelled` names a symlink, the path of the link rather than of its target.
std::optional<std::string> own_path_of_link(std::string_view spelled,
                                            const std::filesystem::path& worktree);

}  // namespace dibs::analysis
