#pragma once

#include <boost/describe/class.hpp>

#include <cstdint>
#include <memory>
#include <string>

#include "messages/identity.hpp"
#include "messages/ids.hpp"
#include "messages/time.hpp"
#include "messages/vocabulary.hpp"

namespace dibs {

inline constexpr const char* default_environment = "default";

namespace level {
inline constexpr int read = 1;
inline constexpr int minor = 2;
inline constexpr int moderate = 3;
inline constexpr int major = 4;
}  // namespace level

/// A file, directory or pattern, and how much of it an agent means to change.
struct FileEntry {
  std::string file_path;
  int intent_level = level::moderate;
  OptionalList<std::string> target_sections;

  bool operator==(const FileEntry&) const = default;
};
BOOST_DESCRIBE_STRUCT(FileEntry, (), (file_path, intent_level, target_sections))

using Files = std::vector<FileEntry>;

inline std::vector<std::string> paths_of(const Files& files) {
  std::vector<std::string> paths;
  paths.reserve(files.size());
  for (const FileEntry& entry : files) paths.push_back(entry.file_path);
  return paths;
}

enum class IntentStatus : std::uint8_t { queued, active, completed, cancelled, expired };
constexpr auto names_of(IntentStatus) {
  return std::to_array<std::string_view>({"queued", "active", "completed", "cancelled", "expired"});
}

constexpr bool is_live(IntentStatus status) {
  return status == IntentStatus::queued || status == IntentStatus::active;
}

enum class ExpiryReason : std::uint8_t { timed_out, not_picked_up };
constexpr auto names_of(ExpiryReason) {
  return std::to_array<std::string_view>({"timed_out", "not_picked_up"});
}

/// An agent's word that it is about to read or change some files.
struct Intent {
  IntentId id;
  IntentStatus status = IntentStatus::queued;
  std::string environment_id;
  Files files;
  std::string description;
  std::string claimed_by;
  std::optional<std::string> claimed_by_name;
  std::optional<double> estimated_duration;
  int priority = 5;
  bool auto_expire = false;
  double max_auto_expire_minutes = 60;
  Instant created_at;
  Instant updated_at;
  std::optional<Instant> granted_at;
  /// Higher than that of any earlier grant, so a resource can turn away a replaced holder.
  std::optional<std::uint64_t> fence;
  std::optional<Instant> expires_at;
  std::optional<Instant> closed_at;
  std::optional<std::string> closed_by;
  std::optional<ExpiryReason> reason;
  /// Set in replies only, while the intent is live and its owner is gone.
  std::optional<bool> owner_gone;

  bool operator==(const Intent&) const = default;
};
BOOST_DESCRIBE_STRUCT(Intent, (),
                      (id, status, environment_id, files, description, claimed_by, claimed_by_name,
                       estimated_duration, priority, auto_expire, max_auto_expire_minutes,
                       created_at, updated_at, granted_at, fence, expires_at, closed_at, closed_by,
                       reason, owner_gone))

/// The task that an intent holds the files of.
struct TaskLink {
  std::string plan_id;
  TaskIndex task{};
  std::string task_id;
};
BOOST_DESCRIBE_STRUCT(TaskLink, (), (plan_id, task, task_id))

/// What an active intent held before an update.
struct EarlierFiles {
  Files files;
  Instant until;
};
BOOST_DESCRIBE_STRUCT(EarlierFiles, (), (files, until))

/// An intent as stored: what callers see, and what only the rules need.
struct IntentRecord : Intent {
  /// The stdio connection through which it was made.
  std::optional<SessionId> session;
  /// Granted from the queue, and no call has named it since.
  bool awaits_pickup = false;
  std::optional<TaskLink> task;
  /// Stands for the worktree in which it was made.
  std::uint64_t worktree_key = 0;
  /// The last few, oldest first. A verdict asks who held a file when it changed.
  std::vector<EarlierFiles> earlier_files;
  Identity identity;
  /// Made by the edit guard. It counts only in its own worktree.
  bool is_automatic = false;
  /// Noted once a repository is used through more than its main worktree.
  std::shared_ptr<const Checkout> checkout;
  /// The files that were taken when it joined the queue.
  std::vector<std::string> contested;
};
BOOST_DESCRIBE_STRUCT(IntentRecord, (Intent),
                      (session, awaits_pickup, task, worktree_key, earlier_files, identity,
                       is_automatic, checkout, contested))

/// Records are immutable, so threads share them freely.
using IntentRef = std::shared_ptr<const IntentRecord>;

/// A file whose latest edit sits unmerged in another worktree, or on its branch.
struct Behind {
  static constexpr bool is_camel_case = true;
  std::string file_path;
  std::string agent;
  std::string worktree;
  std::optional<std::string> branch;
};
BOOST_DESCRIBE_STRUCT(Behind, (), (file_path, agent, worktree, branch))

/// Another agent's live intent on the paths in question.
struct OverlappingIntent {
  IntentId intent_id;
  std::string claimed_by;
  std::optional<std::string> claimed_by_name;
  IntentStatus status{};
  int priority{};
  std::string description;
  std::vector<std::string> files;
  bool blocking{};
  std::optional<bool> owner_gone;
};
BOOST_DESCRIBE_STRUCT(OverlappingIntent, (),
                      (intent_id, claimed_by, claimed_by_name, status, priority, description, files,
                       blocking, owner_gone))

/// Who else is on some files, and whether the caller may go ahead.
struct Overlap {
  /// Its fields sit beside those of the reply that holds it.
  static constexpr bool merges_into_parent = true;

  bool has_overlap = false;
  bool can_proceed = true;
  std::vector<std::string> blocked_files;
  std::string message;
  std::vector<OverlappingIntent> overlapping_intents;
  std::optional<bool> more_overlaps;
};
BOOST_DESCRIBE_STRUCT(Overlap, (),
                      (has_overlap, can_proceed, blocked_files, message, overlapping_intents,
                       more_overlaps))

}  // namespace dibs
