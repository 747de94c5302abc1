#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "messages/identity.hpp"

namespace dibs::analysis {

/// The files among `paths` that `is_wanted` and that `other` has edited in a way that `worktree`
/// lacks: on disk if it `is_checked_out`, else on its branch. Empty if it has no history in common,
/// as when that branch is gone. Throws `GitError`.
std::optional<std::vector<std::string>> find_unmerged(
    const std::filesystem::path& worktree, const Checkout& other, bool is_checked_out,
    const std::vector<std::string>& paths,
    const std::function<bool(const std::string&)>& is_wanted);

}  // namespace dibs::analysis
