#pragma once

#include <functional>
#include <span>

#include "messages/changes/commands.hpp"
#include "messages/changes/events.hpp"
#include "rules/paths/path_set.hpp"

namespace dibs::rules {

/// Says why a record is stale, if it is.
using Staleness = std::function<std::optional<std::string>(const MemoryRecord&)>;

/// Every memory record, and how they bear on each other.
class MemoryBook {
 public:
  /// Adds a record, whose id is the next, or replaces one.
  void apply(const MemoryRecord& record);

  [[nodiscard]] MemoryId next_id() const { return {records_.size() + 1}; }
  [[nodiscard]] const MemoryRecord* find(MemoryId id) const;

  [[nodiscard]] Memory present(const MemoryRecord& record, const Staleness& staleness) const;

  /// The records that bear on the call's scope and symbols, or on `neighbours`, and have one of its
  /// words.
  [[nodiscard]] Recollection recall(const Recall& call, std::span<const std::string> neighbours,
                                    const Staleness& staleness) const;

  /// The records whose subjects have moved, as they should be. The map leads from new paths to old.
  [[nodiscard]] std::vector<MemoryRecord> after_moves(
      const StringMap<std::string>& moved_from) const;

 private:
  std::vector<MemoryRecord> records_;
  HashSet<MemoryId> superseded_;
  HashMap<MemoryId, std::vector<MemoryId>> contradictions_;
};

}  // namespace dibs::rules
