#pragma once

#include "analysis/git/worktree.hpp"

namespace dibs::analysis {

/// All but the settings. The store keeps what it takes to compare with it, whatever git prunes.
Baseline take_baseline(Worktree& worktree, const Snapshot& now);

/// The worktree as it would be `now` had nobody edited it since the baseline: the commits that a
/// pull, merge, rebase or switch has brought in are in it, and today's ignore rules hold.
Snapshot unedited(Worktree& worktree, const Baseline& baseline, const Snapshot& now);

/// One entry of a diff that git prints with `--raw -z`.
struct RawChange {
  std::string path;
  FileState before;
  FileState after;
};

/// Removes and returns the first entry. Requires `--no-renames`.
RawChange take_raw_change(std::string_view& text);

}  // namespace dibs::analysis
