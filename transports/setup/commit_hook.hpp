#pragma once

#include "transports/setup/clients.hpp"

/// dibs's share of git's pre-commit hook.
namespace dibs::setup {

/// It follows `core.hooksPath`.
Share commit_hook(const std::filesystem::path& worktree);

/// Whether lines of shell can be added to the hook that is there. If not, it is set aside, and a
/// `commit_hook_wrapper` calls it.
bool takes_shell_lines(const std::filesystem::path& hook);
std::filesystem::path place_aside(const std::filesystem::path& hook);
/// A link to it under its old name, since some hooks act on the name that they are run by.
std::filesystem::path namesake_of(const std::filesystem::path& hook);
std::string commit_hook_wrapper();

}  // namespace dibs::setup
