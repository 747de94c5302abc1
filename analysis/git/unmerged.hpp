#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "messages/identity.hpp"

namespace dibs::analysis {

struct UnmergedEdits {
  /// The other side as it is now.
  Checkout checkout;
  std::vector<std::string> files;
};

/// The files among `paths` that `is_wanted` and that `other` has edited, in its worktree or, once
/// that is gone, on its branch, in a way that `worktree` lacks. Empty if both are gone. Throws
/// `GitError`.
std::optional<UnmergedEdits> find_unmerged(
    const std::filesystem::path& worktree, const Checkout& other,
    const std::vector<std::string>& paths,
    const std::function<bool(const std::string&)>& is_wanted);

}  // namespace dibs::analysis
