#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

/// What dibs puts into each agent client's settings.
namespace dibs::setup {

inline constexpr std::array<std::string_view, 5> client_names{"claude", "codex", "cursor", "gemini",
                                                              "vscode"};

/// Does nothing where there is no dibs.
inline constexpr std::string_view hook_command =
    "command -v dibs >/dev/null 2>&1 || exit 0; exec dibs hook";

/// dibs's share of one file. Both functions take its text, empty if there is no file, and return it
/// unchanged if there is nothing to do. They throw if it cannot be parsed.
struct Share {
  std::filesystem::path file;
  std::function<std::string(std::string)> add;
  std::function<std::string(std::string)> remove;
};

struct Client {
  std::string_view name;
  /// Its programs, and its directory in a repository or a home.
  std::vector<std::string> programs;
  std::string directory;
  /// Its settings. The last is its file of instructions, which other clients may share.
  std::vector<Share> shares;
  /// What the client's user must do before it obeys them.
  std::string_view first_step;
};

/// Their files are relative to the top of the worktree.
std::vector<Client> all_clients();

}  // namespace dibs::setup
