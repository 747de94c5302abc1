#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include "messages/identity.hpp"

/// Where a repository keeps things, as gitrepository-layout(5) describes. It reads the few files
/// involved rather than run git, because every hook and every absolute path needs it.
namespace dibs::analysis {

struct Location {
  /// The top of the worktree; outside git, the directory that holds `.dibs/`.
  std::filesystem::path worktree;
  std::filesystem::path store;
};

/// Finds the worktree that holds `directory`, and its store: `store` if that is not empty.
/// Throws if `directory` is not one.
Location locate(const std::filesystem::path& directory, const std::filesystem::path& store = {});

/// Stands for a worktree in stored intents.
std::uint64_t worktree_key(const std::filesystem::path& top);

/// A worktree's own git directory, with its HEAD and index, if `top` is the top of one.
std::optional<std::filesystem::path> git_directory(const std::filesystem::path& top);

/// The git directory that all worktrees share, if `top` is the top of one.
std::optional<std::filesystem::path> common_git_directory(const std::filesystem::path& top);

/// The top of the repository's first worktree; outside git, `top` itself.
std::filesystem::path main_worktree(const std::filesystem::path& top);

Checkout checkout_at(const std::filesystem::path& top);

/// A file of the worktree's own git directory, such as `HEAD`. A bare repository is its own.
std::filesystem::path in_git_directory(const std::filesystem::path& top, std::string_view name);

}  // namespace dibs::analysis
