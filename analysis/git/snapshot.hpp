#pragma once

#include <map>
#include <memory>

#include "messages/changes/events.hpp"

namespace dibs::analysis {

inline constexpr std::uint32_t regular_mode = 0100644;
inline constexpr std::uint32_t executable_mode = 0100755;
inline constexpr std::uint32_t symlink_mode = 0120000;
inline constexpr std::uint32_t submodule_mode = 0160000;

inline bool is_regular(const FileState& file) {
  return file.mode == regular_mode || file.mode == executable_mode;
}

/// As git prints them. A mode of zeros gives the absent file.
FileState file_state(std::string_view octal_mode, std::string_view blob);

/// A commit's files, in order of path.
using Listing = std::vector<PathState>;

/// Reads the output of `git ls-tree -r -z`.
Listing read_listing(std::string_view text);

/// A worktree at one moment: a commit, and the paths that differ from it.
class Snapshot {
 public:
  Snapshot(std::string commit, std::shared_ptr<const Listing> listing, Instant taken_at)
      : commit_(std::move(commit)), listing_(std::move(listing)), taken_at_(taken_at) {}

  void set(const std::string& path, const FileState& state);

  const FileState& operator[](std::string_view path) const;
  [[nodiscard]] const FileState& committed(std::string_view path) const;
  /// Whether some file's path starts with `prefix`.
  [[nodiscard]] bool has_under(std::string_view prefix) const;

  /// Visits each file that is present, in no order.
  template <class Visit>
  void for_each(Visit visit) const {
    for (const auto& [path, state] : *listing_) {
      if (!uncommitted_.contains(path)) visit(path, state);
    }
    for (const auto& [path, state] : uncommitted_) {
      if (state) visit(path, state);
    }
  }

  /// The paths at which the two differ, in order.
  [[nodiscard]] std::vector<std::string> differences(const Snapshot& other) const;

  /// Short, and equal for equal snapshots.
  [[nodiscard]] std::string run_id() const;

  [[nodiscard]] const std::string& commit() const { return commit_; }
  [[nodiscard]] const auto& uncommitted() const { return uncommitted_; }
  [[nodiscard]] Instant taken_at() const { return taken_at_; }

  /// Changed files that could not be read. They count as they are committed.
  std::vector<std::string> unreadable;

 private:
  std::string commit_;
  std::shared_ptr<const Listing> listing_;
  std::map<std::string, FileState, std::less<>> uncommitted_;
  Instant taken_at_;
};

}  // namespace dibs::analysis
