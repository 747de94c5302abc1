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

}  // namespace dibs::analysis
