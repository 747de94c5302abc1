#pragma once

#include "messages/changes/replies.hpp"

/// Changes, receipts and memory as stored. The order of fields and alternatives is the stored
/// format.
namespace dibs {

/// A path's content, as git would store it. An absent path has the default.
struct FileState {
  std::string blob;
  std::uint32_t mode = 0;

  explicit operator bool() const { return mode != 0; }
  bool operator==(const FileState&) const = default;
};
BOOST_DESCRIBE_STRUCT(FileState, (), (blob, mode))

struct PathState {
  std::string path;
  FileState state;
};
BOOST_DESCRIBE_STRUCT(PathState, (), (path, state))

/// The worktree as it was when editing was first allowed.
struct Baseline {
  Instant at;
  /// Empty in a repository without commits.
  std::string commit;
  /// Where the worktree differed from that commit.
  std::vector<PathState> uncommitted;
  /// The size of HEAD's reflog, whose later entries tell how HEAD has moved since.
  std::uint64_t reflog_bytes = 0;
  Settings settings;
};
BOOST_DESCRIBE_STRUCT(Baseline, (), (at, commit, uncommitted, reflog_bytes, settings))

/// What puts an intent under control.
struct ChangeRecord {
  IntentId id;
  std::string root;
  /// Who may widen it without naming it: the agent's own name, else its connection.
  std::optional<std::string> named_agent;
  std::optional<SessionId> session;
  std::string purpose;
  Scope scope;
  Strictness strictness = Strictness::ci;
  std::optional<int> max_lines;
  std::optional<Baseline> baseline;
  bool has_recorded_violation = false;
  bool has_recorded_recovery = false;
  /// The change that took over after this one expired.
  std::optional<IntentId> successor;
  std::optional<Verdict> acceptance;
  bool has_queued = false;
  /// Its own files as they were when it was accepted.
  std::vector<PathState> accepted_files;
  /// Other agents' files that its agent's shell commands have changed.
  std::vector<std::string> shell_writes;
  /// The latest verdict against it.
  std::optional<Verdict> violation;
};
BOOST_DESCRIBE_STRUCT(ChangeRecord, (),
                      (id, root, named_agent, session, purpose, scope, strictness, max_lines,
                       baseline, has_recorded_violation, has_recorded_recovery, successor,
                       acceptance, has_queued, accepted_files, shell_writes, violation))

/// A path or a symbol, and a digest of its content when a record was written.
struct Witness {
  std::string name;
  std::string digest;
};
BOOST_DESCRIBE_STRUCT(Witness, (), (name, digest))

struct MemoryRecord {
  MemoryId id;
  RecordType type{};
  std::string statement;
  std::vector<Witness> subjects;
  std::vector<Witness> symbols;
  std::optional<std::string> agent;
  Instant created_at;
  std::vector<MemoryId> supersedes;
  std::vector<MemoryId> contradicts;
};
BOOST_DESCRIBE_STRUCT(MemoryRecord, (),
                      (id, type, statement, subjects, symbols, agent, created_at, supersedes,
                       contradicts))

struct ChangeWritten {
  static constexpr std::string_view event_type = "change_written";
  std::shared_ptr<const ChangeRecord> record;
};
BOOST_DESCRIBE_STRUCT(ChangeWritten, (), (record))

/// Made, or moved with a renamed file.
struct MemoryWritten {
  static constexpr std::string_view event_type = "memory_written";
  std::shared_ptr<const MemoryRecord> record;
};
BOOST_DESCRIBE_STRUCT(MemoryWritten, (), (record))

struct ReceiptIssued {
  static constexpr std::string_view event_type = "receipt_issued";
  ReceiptReference reference;
  /// One line of JSON, signed.
  std::string text;
};
BOOST_DESCRIBE_STRUCT(ReceiptIssued, (), (reference, text))

using ChangeEvent = std::variant<ChangeWritten, MemoryWritten, ReceiptIssued>;

}  // namespace dibs
