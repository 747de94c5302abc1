#pragma once

#include "messages/events.hpp"
#include "persistence/database.hpp"

namespace dibs::persistence {

/// The ordered record of every event. All appends go through `append`.
class Log {
 public:
  explicit Log(Database& database) : database_(database), last_(database.last_sequence()) {}

  /// Appends `events` as one atomic record, and returns its bytes. On return they survive power
  /// loss. If it throws, they may or may not be there after a restart. Blocks; one thread at a
  /// time.
  const std::string& append(const std::vector<Event>& events);

  [[nodiscard]] Sequence last() const { return last_; }

 private:
  Database& database_;
  Sequence last_;
  std::string record_;
};

/// For a new log that is being filled with some of an old one's events. It has gaps up to
/// `through`, and nothing is durable until the database is flushed.
void allow_gaps(const Database& database, Sequence through);
void place_event(const Database& database, const Event& event, Sequence sequence);

/// Visits the log's events after `after`, in order, while `visit` returns true. Safe on any thread.
void read_log(const Database& database, Sequence after,
              const std::function<bool(const Event&, Sequence)>& visit);

}  // namespace dibs::persistence
