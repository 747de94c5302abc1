#pragma once

#include <filesystem>

#include "messages/changes/values.hpp"
#include "messages/refusal.hpp"

namespace dibs::analysis {

/// The worktree's `dibs.toml`, or the defaults if it has none. A refusal names the line or key at
/// fault.
Result<Settings> read_settings(const std::filesystem::path& worktree);

}  // namespace dibs::analysis
