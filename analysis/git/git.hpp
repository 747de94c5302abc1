#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>
#include "rules/hash_map.hpp"

/// The `git` program, the only reader that understands every repository.
namespace dibs::analysis {

/// A git hook that calls us has these set for its own worktree.
inline constexpr std::array hook_variables{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE",
                                           "GIT_COMMON_DIR", "GIT_PREFIX"};

/// git could not be run, or failed. The message is its own.
struct GitError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct GitCall {
  std::vector<std::string> arguments;
  std::string input;
  /// Some commands exit 1 to say "no" or "they differ".
  int highest_good_status = 0;
  /// For a git hook's own questions: `git commit -a` names its index in the environment.
  bool keeps_git_variables = false;
};

/// Returns what it prints. It goes through no shell, takes no lock, and starts no file monitor.
std::string run_git(const std::filesystem::path& directory, const GitCall& call);

/// The fields of what a command prints with `-z`.
std::vector<std::string> list_from_git(const std::filesystem::path& directory, const GitCall& call);

/// Which of these paths git ignores.
HashSet<std::string> ignored_among(const std::filesystem::path& top,
                                   const std::vector<std::string>& paths);

/// Arguments that narrow a command to all that these tidy paths and patterns can cover.
std::vector<std::string> pathspecs_for(const std::vector<std::string>& paths);

/// What `text` becomes with the edit from `from` to `to`, if that applies cleanly.
std::optional<std::string> merge_texts(const std::filesystem::path& directory,
                                       std::string_view text, std::string_view from,
                                       std::string_view to);

}  // namespace dibs::analysis
