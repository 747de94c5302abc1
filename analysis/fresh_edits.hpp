#pragma once

#include <mutex>
#include <set>

#include "analysis/git/worktree.hpp"

namespace dibs::analysis {

/// Files that had just been edited when they were claimed. File times are too coarse to tell an
/// edit made a moment before a claim, which the claim does not excuse, from one made a moment
/// after. A file that was missing when it was claimed has no time at all. Safe on any thread.
class FreshEdits {
 public:
  void note(const Files& files, const std::filesystem::path& worktree);

  [[nodiscard]] bool came_before_its_claim(const std::filesystem::path& file,
                                           const Signature& signature) const;
  [[nodiscard]] bool was_missing_between(const std::filesystem::path& file, Instant from,
                                         Instant until) const;

 private:
  void note_file(const std::string& file);
  void note_files_covered_by(const std::string& pattern, const std::string& top);

  mutable std::mutex mutex_;
  StringMap<Signature> seen_;
  std::set<std::pair<std::string, Instant>> missing_;
};

}  // namespace dibs::analysis
