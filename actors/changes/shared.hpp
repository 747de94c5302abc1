#pragma once

#include <set>

#include "actors/core.hpp"
#include "analysis/facts/fact_cache.hpp"
#include "analysis/git/worktree.hpp"
#include "rules/changes/memory.hpp"
#include "rules/paths/path_set.hpp"
#include "rules/paths/pattern.hpp"

namespace dibs::actors {

/// Files that had just been edited when they were claimed. File times are too coarse to tell an
/// edit made a moment before a claim, which the claim does not excuse, from one made a moment
/// after. A file that was missing when it was claimed has no time at all.
class FreshEdits {
 public:
  /// Set while some change may be open. Until then a claim costs nothing here.
  std::atomic<bool> is_wanted = false;

  void note(const Files& files, const std::filesystem::path& worktree) {
    if (!is_wanted) return;
    for (const FileEntry& entry : files) {
      const std::string& path = entry.file_path;
      rules::is_one_file(path) ? note_file(worktree / path) : note_files_covered_by(path, worktree);
    }
  }

  [[nodiscard]] bool came_before_its_claim(const std::filesystem::path& file,
                                           const analysis::Signature& signature) const {
    const std::lock_guard lock{mutex_};
    const analysis::Signature* seen = find_in(seen_, file.native());
    return seen != nullptr && *seen == signature;
  }

  [[nodiscard]] bool was_missing_between(const std::filesystem::path& file, Instant from,
                                         Instant until) const {
    const std::lock_guard lock{mutex_};
    const auto first = missing_.lower_bound({file.native(), from});
    return first != missing_.end() && first->first == file.native() && first->second <= until;
  }

 private:
  static constexpr std::size_t most_kept = 100'000;
  /// Claims wait while a directory is read.
  static constexpr std::size_t most_walked = 256;

  void note_file(const std::filesystem::path& file) {
    const auto now = std::chrono::system_clock::now();
    const analysis::Signature signature = analysis::signature_of(file);
    if (signature && signature.changed_at + 2 * analysis::file_clock_lag < now) return;
    const std::lock_guard lock{mutex_};
    if (seen_.size() == most_kept) seen_.clear();
    if (missing_.size() == most_kept) missing_.clear();
    if (signature) seen_[file.native()] = signature;
    if (!signature) missing_.emplace(file.native(), std::chrono::floor<Duration>(now));
  }

  void note_files_covered_by(const std::string& pattern, const std::filesystem::path& worktree) {
    const rules::PathSet covered{std::vector{pattern}};
    const std::string directory =
        pattern.substr(0, pattern.rfind('/', pattern.find_first_of("*?{")) + 1);
    std::error_code unreadable;
    std::filesystem::recursive_directory_iterator file{worktree / directory, unreadable}, end;
    for (std::size_t walked = 0; file != end && walked < most_walked;
         file.increment(unreadable), ++walked) {
      if (file->path().filename() == ".git") file.disable_recursion_pending();
      if (covered.covers(file->path().lexically_relative(worktree).native()))
        note_file(file->path());
    }
  }

  mutable std::mutex mutex_;
  StringMap<analysis::Signature> seen_;
  std::set<std::pair<std::string, Instant>> missing_;
};

/// What the workers of all worktrees have in common.
struct DeskShared {
  Core& core;
  std::filesystem::path store;
  analysis::FactCache facts;
  FreshEdits fresh_edits;

  /// Held from numbering a receipt or a memory record until it is committed. It guards `memory`.
  std::mutex records_mutex;
  /// Read from the history on first use.
  std::optional<rules::MemoryBook> memory;
};

}  // namespace dibs::actors
