#pragma once

#include "messages/intents/values.hpp"

namespace dibs {

using ReceiptId = Id<'r'>;
using MemoryId = Id<'m'>;

/// Paths and patterns, as in an intent.
struct Scope {
  std::vector<std::string> allowed_files;
  OptionalList<std::string> allowed_related;
  OptionalList<std::string> forbidden;
};
BOOST_DESCRIBE_STRUCT(Scope, (), (allowed_files, allowed_related, forbidden))

/// Each is stricter than the one before.
enum class Strictness : std::uint8_t { relaxed, ci, strict };
constexpr auto names_of(Strictness) {
  return std::to_array<std::string_view>({"relaxed", "ci", "strict"});
}

/// Worst first. Those before `block_clone` block under `ci`, and the rest only under `strict`.
enum class FindingKind : std::uint8_t {
  syntax_error,
  broken_reference,
  import_cycle,
  clone,
  block_clone,
  dead_code,
  complexity,
  coupling,
  cohesion
};
constexpr auto names_of(FindingKind) {
  return std::to_array<std::string_view>({"syntax_error", "broken_reference", "import_cycle",
                                          "clone", "block_clone", "dead_code", "complexity",
                                          "coupling", "cohesion"});
}

struct Finding {
  /// The same for as long as the same thing is wrong, wherever its line moves.
  std::string id;
  FindingKind kind{};
  std::string file;
  std::uint32_t line = 0;
  std::string message;
  bool blocking = false;
  /// The reason given, if it was waived.
  std::optional<std::string> waived;
};
BOOST_DESCRIBE_STRUCT(Finding, (), (id, kind, file, line, message, blocking, waived))

/// The highest value of each measure that is not a finding.
struct Thresholds {
  int complexity = 20;
  int coupling = 10;
  int cohesion = 3;
};
BOOST_DESCRIBE_STRUCT(Thresholds, (), (complexity, coupling, cohesion))

/// What `dibs.toml` says.
struct Settings {
  Strictness least_strictness = Strictness::relaxed;
  std::optional<int> max_lines;
  Thresholds thresholds;
  int clone_lines = 10;
  std::vector<std::string> forbidden;
  /// Files that get the scope check alone.
  std::vector<std::string> exclude;
};
BOOST_DESCRIBE_STRUCT(Settings, (),
                      (least_strictness, max_lines, thresholds, clone_lines, forbidden, exclude))

enum class RecordType : std::uint8_t { note, decision, incident };
constexpr auto names_of(RecordType) {
  return std::to_array<std::string_view>({"note", "decision", "incident"});
}
constexpr auto other_spellings_of(RecordType) {
  return std::to_array<std::pair<std::string_view, RecordType>>(
      {{"architecture_decision", RecordType::decision},
       {"change_rationale", RecordType::decision},
       {"protocol_rule", RecordType::decision},
       {"module_role", RecordType::note},
       {"contract_note", RecordType::note},
       {"test_anchor", RecordType::note},
       {"document_link", RecordType::note},
       {"risk_note", RecordType::note},
       {"public_surface", RecordType::note},
       {"contradiction_note", RecordType::note},
       {"stale_marker", RecordType::note},
       {"human_note", RecordType::note}});
}

}  // namespace dibs
