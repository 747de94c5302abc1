#pragma once

#include <filesystem>

#include "messages/refusal.hpp"
#include "messages/tools/place.hpp"

namespace dibs::analysis {

/// Gives each entry the one spelling of its path, as seen from `worktree`, and drops repeated
/// entries. Follows symlinks, and marks what is a directory there with a slash. `path_field` is
/// empty for a list of bare paths.
Problem resolve_paths(Files& files, const std::filesystem::path& worktree,
                      const tools::Place& place, std::string_view path_field = "filePath");

/// The same for one path. The refusal's message goes on from the field's name.
Result<std::string> resolve_path(std::string_view spelled, const std::filesystem::path& worktree);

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
