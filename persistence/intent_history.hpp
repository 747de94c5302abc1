#pragma once

#include <functional>

#include "messages/intents/commands.hpp"
#include "messages/intents/events.hpp"
#include "rules/hash_map.hpp"

namespace rocksdb {
class WriteBatch;
}

namespace dibs::persistence {

class Database;

/// A list's filters, and those that only dibs itself has use for.
struct IntentFilters : ListIntents {
  std::optional<Instant> closed_since;
  bool has_waited = false;
};

/// The latest state of every intent, live or closed, indexed for each filter of a list. Changes
/// gather in memory, so an intent that comes and goes between two flushes is written once.
class IntentHistory {
 public:
  explicit IntentHistory(const Database& database) : database_(database) {}

  /// Returns the intent as it is afterwards; null if it was deleted.
  const IntentRecord* apply(const IntentEvent& event);

  /// Moves the gathered changes into `batch`.
  void flush(rocksdb::WriteBatch& batch);

  /// Null if there never was such an intent, or it was deleted.
  [[nodiscard]] IntentRef find(IntentId id) const;

  /// Visits the flushed intents that pass the filters, from `newest` down, while `visit` returns
  /// true.
  void search(const IntentFilters& filters, IntentId newest,
              const std::function<bool(IntentRef)>& visit) const;

 private:
  struct Change {
    /// Null once deleted.
    IntentRef intent;
    /// That of an earlier state which is on disk, and in the index.
    std::optional<IntentStatus> stored;
  };

  [[nodiscard]] IntentRef read(IntentId id) const;

  const Database& database_;
  HashMap<IntentId, Change> changes_;
};

}  // namespace dibs::persistence
