#pragma once

#include "actors/core/core.hpp"
#include "analysis/facts/fact_cache.hpp"
#include "rules/changes/memory.hpp"

namespace dibs::actors {

/// What the workers of all worktrees have in common.
struct DeskShared {
  Core& core;
  analysis::FactCache facts;

  /// Held from numbering a receipt or a memory record until it is committed. It guards `memory`.
  std::mutex records_mutex;
  /// Read from the history on first use.
  std::optional<rules::MemoryBook> memory;
};

}  // namespace dibs::actors
