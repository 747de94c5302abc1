#pragma once

#include "rules/intents/ledger.hpp"

/// Who blocks whom: each question goes to the overlapping paths, and their answers are merged.
namespace dibs::rules {

/// A request for files, stored or not.
struct Probe {
  const Footprint* footprint = nullptr;
  Rank rank;
  /// Null for an agent that owns nothing.
  const Owner* owner = nullptr;
  Origin origin;
  /// The entries that it holds already, which nothing can block. Empty if none.
  std::vector<bool> held;
};

Probe probe_of(const LiveIntent& intent);

struct Findings {
  /// Other agents' intents on the probe's paths, once each: every blocking holder, then some
  /// blocking waiters, then some that do not block; each kind by rank.
  std::vector<Hit> hits;
  /// The entries that something blocks, ascending.
  std::vector<std::uint32_t> blocked_entries;
  /// The live paths that the probe overlaps, sorted.
  std::vector<const LivePath*> paths;
  /// Conflicting holders that give way, and so are not among the hits.
  std::vector<IntentId> yielding;

  [[nodiscard]] bool is_blocked() const { return !blocked_entries.empty(); }
};

/// Says of a holder whether it gives way to whatever it would block.
using Yields = std::function<bool(IntentId)>;

/// Finds at least `sample` of the intents on the probe's paths, if there are so many.
Async<Findings> find_blockers(const Ledger& ledger, const Probe& probe, std::size_t sample,
                              const Yields& yields);

/// Whether some queued intent would be blocked by this one, if its agent could pass nobody.
Async<bool> has_waiters_behind(const Ledger& ledger, const LiveIntent& intent);

/// The queued intents that this one blocks, by rank.
Async<std::vector<Rank>> find_blocked(const Ledger& ledger, const LiveIntent& intent);

Async<PassRight> find_pass_right(const Ledger& ledger, const Owner& owner);

}  // namespace dibs::rules
