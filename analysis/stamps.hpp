#pragma once

#include <filesystem>

#include "messages/intents/values.hpp"
#include "rules/hash_map.hpp"

namespace dibs::analysis {

/// For each file that these intents hold above level 1 and that exists, a number that changes when
/// it does. Beneath a directory or pattern, files that git ignores are left out. Throws `GitError`.
StringMap<std::uint64_t> stamp_held_files(const std::filesystem::path& worktree,
                                          const std::vector<IntentRef>& intents);

}  // namespace dibs::analysis
