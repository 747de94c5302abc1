#pragma once

#include <filesystem>
#include <span>

#include <fcntl.h>
#include "analysis/git/snapshot.hpp"
#include "persistence/keepsakes.hpp"
#include "rules/hash_map.hpp"

namespace dibs::analysis {

/// What `lstat` says of a file: enough to tell that it has not changed, once it is old enough.
struct Signature {
  std::uint64_t inode = 0;
  std::int64_t size = 0;
  std::uint32_t mode = 0;
  std::chrono::sys_time<std::chrono::nanoseconds> changed_at;

  explicit operator bool() const { return mode != 0; }
  bool operator==(const Signature&) const = default;
};

/// The default if there is no such file.
Signature signature_of(const char* path, int directory);
inline Signature signature_of(const std::filesystem::path& file) {
  return signature_of(file.c_str(), AT_FDCWD);
}

/// File times come from a clock that may lag the real one by this much.
inline constexpr Duration file_clock_lag{20};

/// Reads one worktree through git, and changes nothing in it. One thread at a time. Throws
/// `GitError`.
class Worktree {
 public:
  Worktree(std::filesystem::path top, const persistence::Keepsakes& keepsakes)
      : top_(std::move(top)), keepsakes_(keepsakes) {}

  [[nodiscard]] const std::filesystem::path& top() const { return top_; }

  /// Tracked files, and untracked ones that are not ignored. If `only` names files, it may be wrong
  /// about all others.
  Snapshot snapshot(const std::vector<std::string>& only = {});

  /// The files of a commit, which is kept in the store from then on if `is_kept`.
  std::shared_ptr<const Listing> listing(const std::string& commit, bool is_kept = false);

  /// Each blob's content, from the store or from git; empty where neither has it or it is too
  /// large.
  [[nodiscard]] std::vector<std::optional<std::string>> read_blobs(
      std::span<const std::string> blobs) const;

  /// What `blob` becomes with the edit from `from` to `to`, if that applies cleanly. It is kept.
  std::optional<std::string> with_edit(const std::string& blob, const std::string& from,
                                       const std::string& to);

  /// The id that this content has as a blob, with no filter applied.
  [[nodiscard]] std::string blob_id(std::string_view content) const;

 private:
  struct Unhashed {
    std::string path;
    /// Zero to take it from the disk.
    std::uint32_t mode = 0;
  };

  using Hashed = StringMap<std::pair<Signature, std::string>>;

  /// Learns what `git status` does not tell, while that runs.
  void read_index();
  void hash(const std::vector<Unhashed>& files, const Hashed& known, Snapshot& snapshot);

  std::filesystem::path top_;
  const persistence::Keepsakes& keepsakes_;
  std::string object_format_;
  std::vector<std::pair<std::string, std::shared_ptr<const Listing>>> listings_;
  Hashed hashed_;
  /// Files that the index tells `git status` not to look at, and whether each may be absent.
  std::vector<std::pair<std::string, bool>> hidden_;
  Signature hidden_as_of_;
};

}  // namespace dibs::analysis
