#pragma once

#include "messages/changes/values.hpp"

/// The replies of controlled changes and memory. Their keys are in snake_case.
namespace dibs {

/// A source file that got the scope check alone.
struct Unanalysed {
  std::string file;
  std::string reason;
};
BOOST_DESCRIBE_STRUCT(Unanalysed, (), (file, reason))

struct FindingsSummary {
  Tally<FindingKind> counts;
  std::vector<Finding> worst;
};
BOOST_DESCRIBE_STRUCT(FindingsSummary, (), (counts, worst))

enum class LanguageName : std::uint8_t { python, typescript, javascript, go, rust, java, c, cpp };
constexpr auto names_of(LanguageName) {
  return std::to_array<std::string_view>(
      {"python", "typescript", "javascript", "go", "rust", "java", "c", "cpp"});
}

struct Analysis {
  static constexpr bool is_snake_case = true;
  std::string run_id;
  std::size_t files = 0;
  Tally<LanguageName> languages;
  FindingsSummary findings;
  OptionalList<Unanalysed> not_analysed;
};
BOOST_DESCRIBE_STRUCT(Analysis, (), (run_id, files, languages, findings, not_analysed))

struct Contradiction {
  MemoryId id;
  std::string statement;
};
BOOST_DESCRIBE_STRUCT(Contradiction, (), (id, statement))

struct Memory {
  static constexpr bool is_snake_case = true;
  MemoryId id;
  RecordType type{};
  std::string statement;
  std::vector<std::string> subjects;
  OptionalList<std::string> symbols;
  std::optional<std::string> agent;
  Instant created_at;
  bool stale = false;
  std::optional<std::string> stale_reason;
  OptionalList<Contradiction> contradiction_notes;
};
BOOST_DESCRIBE_STRUCT(Memory, (),
                      (id, type, statement, subjects, symbols, agent, created_at, stale,
                       stale_reason, contradiction_notes))

struct Recollection {
  static constexpr bool is_snake_case = true;
  PageItems<Memory> records;
  bool truncated = false;
};
BOOST_DESCRIBE_STRUCT(Recollection, (), (records, truncated))

/// Another agent's live intent.
struct OtherWork {
  IntentId intent_id;
  std::string agent;
  IntentStatus status{};
  std::string description;
  std::vector<std::string> files;
  // Spelled as in the intents' replies.
  std::optional<bool> ownerGone;
};
BOOST_DESCRIBE_STRUCT(OtherWork, (), (intent_id, agent, status, description, files, ownerGone))

enum class RadiusLevel : std::uint8_t { low, medium, high };
constexpr auto names_of(RadiusLevel) {
  return std::to_array<std::string_view>({"low", "medium", "high"});
}

struct BlastRadius {
  RadiusLevel radius_level{};
  std::vector<std::string> direct_dependents;
  std::vector<std::string> tests;
  std::size_t direct_count = 0;
  /// The direct ones included.
  std::size_t transitive_count = 0;
  std::vector<OtherWork> nearby_work;
  OptionalList<std::string> shortened;
};
BOOST_DESCRIBE_STRUCT(BlastRadius, (),
                      (radius_level, direct_dependents, tests, direct_count, transitive_count,
                       nearby_work, shortened))

struct Budget {
  Strictness strictness{};
  /// The kinds of finding that block.
  std::vector<FindingKind> gates;
  /// How far the scope's worst function or class is from each threshold.
  Thresholds headroom;
  std::optional<int> max_lines;
};
BOOST_DESCRIBE_STRUCT(Budget, (), (strictness, gates, headroom, max_lines))

struct Change {
  static constexpr bool is_snake_case = true;
  static constexpr bool merges_into_parent = true;
  IntentStatus status{};
  bool edit_allowed = false;
  IntentId intent_id;
  std::string agent;
  Scope scope;
  std::optional<std::string> intent;
  std::optional<std::string> root;
  std::optional<Instant> expires_at;
  // Spelled as in the intents' replies.
  std::optional<bool> ownerGone;
  std::optional<std::string> run_id;
  std::optional<BlastRadius> blast_radius;
  std::optional<Budget> budget;
  std::optional<std::vector<Memory>> memory;
  std::optional<std::vector<OtherWork>> blocked_by;
  /// After `recover` and `clear`: the files of the scope that differ from the baseline.
  std::optional<std::vector<std::string>> edited_files;
  std::optional<std::string> next_step;
  OptionalList<Behind> behind;
};
BOOST_DESCRIBE_STRUCT(Change, (),
                      (status, edit_allowed, intent_id, agent, scope, intent, root, expires_at,
                       ownerGone, run_id, blast_radius, budget, memory, blocked_by, edited_files,
                       next_step, behind))

struct ScopeCheck {
  std::vector<std::string> actual_changed_files;
  std::vector<std::string> unexpected_files;
  std::vector<std::string> forbidden_touched;
  std::vector<std::string> external_files;
};
BOOST_DESCRIBE_STRUCT(ScopeCheck, (),
                      (actual_changed_files, unexpected_files, forbidden_touched, external_files))

enum class VerdictStatus : std::uint8_t { accepted, violated, unverified };
constexpr auto names_of(VerdictStatus) {
  return std::to_array<std::string_view>({"accepted", "violated", "unverified"});
}

enum class VerdictReason : std::uint8_t {
  intent_not_active,
  stale_run,
  unreadable,
  scope_violation,
  budget_exceeded,
  structural_regression
};
constexpr auto names_of(VerdictReason) {
  return std::to_array<std::string_view>({"intent_not_active", "stale_run", "unreadable",
                                          "scope_violation", "budget_exceeded",
                                          "structural_regression"});
}

struct ReceiptReference {
  ReceiptId receipt_id;
  std::string digest;
};
BOOST_DESCRIBE_STRUCT(ReceiptReference, (), (receipt_id, digest))

struct Verdict {
  static constexpr bool is_snake_case = true;
  static constexpr bool merges_into_parent = true;
  VerdictStatus status{};
  std::optional<VerdictReason> reason;
  IntentId intent_id;
  ScopeCheck scope_check;
  /// Added plus removed.
  std::size_t lines_changed = 0;
  std::vector<Finding> findings;
  OptionalList<Unanalysed> not_analysed;
  bool intent_cleared = false;
  std::optional<ReceiptReference> receipt;
  std::optional<std::string> next_step;
  OptionalList<std::string> warnings;
};
BOOST_DESCRIBE_STRUCT(Verdict, (),
                      (status, reason, intent_id, scope_check, lines_changed, findings,
                       not_analysed, intent_cleared, receipt, next_step, warnings))

/// One of the three, by the action asked for.
struct Managed {
  static constexpr bool is_snake_case = true;
  std::optional<Change> change;
  std::optional<Verdict> verdict;
  std::optional<std::vector<Change>> changes;
};
BOOST_DESCRIBE_STRUCT(Managed, (), (change, verdict, changes))

struct Guide {
  static constexpr bool is_snake_case = true;
  std::optional<std::string> topic;
  std::optional<std::string> guide;
  OptionalList<std::string> topics;
};
BOOST_DESCRIBE_STRUCT(Guide, (), (topic, guide, topics))

struct ReceiptPage {
  static constexpr bool is_snake_case = true;
  /// Each is one line of JSON, exactly as it was signed. Oldest first.
  PageItems<std::string> receipts;
  std::optional<std::string> next_cursor;
  std::string public_key;
};
BOOST_DESCRIBE_STRUCT(ReceiptPage, (), (receipts, next_cursor, public_key))

}  // namespace dibs
