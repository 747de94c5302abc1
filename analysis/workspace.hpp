#pragma once

#include <deque>

#include "analysis/facts/fact_cache.hpp"
#include "analysis/git/line_counts.hpp"
#include "analysis/git/worktree.hpp"
#include "analysis/project/findings.hpp"

namespace dibs::analysis {

using ProjectRef = std::shared_ptr<const Project>;

/// How many files are parsed, of how many.
using Progress = std::function<void(std::size_t done, std::size_t all)>;

/// All that dibs knows of one worktree, and its recent analyses. One thread at a time; it parses on
/// more of its own. Throws `GitError`.
class Workspace {
 public:
  Workspace(const std::filesystem::path& top, std::filesystem::path store,
            const persistence::Keepsakes& keepsakes, FactCache& facts)
      : worktree_(top, keepsakes), store_(std::move(store)), keepsakes_(keepsakes), facts_(facts) {}

  Worktree& worktree() { return worktree_; }

  /// The worktree as it is now.
  ProjectRef analyse(const Progress& progress = {});

  /// `now` with these paths as they are in `before`.
  ProjectRef with_put_back(const ProjectRef& now, const Snapshot& before,
                           std::span<const std::string> paths);

  /// The snapshot of a recent `analyse`; null if there was none with this id.
  [[nodiscard]] const Snapshot* find_run(std::string_view run_id) const;

  /// Those that the change from `before` to `after` brought, less imports of files that git
  /// ignores.
  std::vector<Finding> findings(const Comparison& comparison);

  /// Keeps the content of `now`'s uncommitted sources, and of the files in `scope` if they are few.
  void keep_contents(const Snapshot& now, const rules::PathSet& scope);

  std::vector<LineCounts> count_lines(const Snapshot& before, const Snapshot& now,
                                      std::span<const std::string> paths);

 private:
  ProjectRef project_of(Snapshot snapshot, const Snapshot& on_disk, const Progress& progress);
  FactsRef facts_from_disk(const Source& source, const Snapshot& on_disk);

  Worktree worktree_;
  std::filesystem::path store_;
  const persistence::Keepsakes& keepsakes_;
  FactCache& facts_;
  /// Newest last.
  std::deque<std::pair<std::string, ProjectRef>> projects_;
  std::deque<std::pair<std::string, Snapshot>> runs_;
};

}  // namespace dibs::analysis
