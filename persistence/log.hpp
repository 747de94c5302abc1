#pragma once

#include "messages/events.hpp"
#include "persistence/database.hpp"
#include "persistence/descriptor.hpp"

namespace dibs::persistence {

/// How many events the log holds up to some point.
using Sequence = std::uint64_t;

/// The ordered record of every event. All appends go through `append`.
class Log {
 public:
  /// Throws if the log ends before an event that is known to have been synced.
  Log(const Database& database, const std::filesystem::path& store);
  ~Log();
  Log(const Log&) = delete;
  Log& operator=(const Log&) = delete;

  /// Appends `count` events, written as `lines`, as one atomic record. On return they survive power
  /// loss. If it throws, they may or may not be there after a restart. Blocks; one thread only.
  void append(std::string_view lines, std::size_t count);

  [[nodiscard]] Sequence last() const { return last_; }

  /// Visits each record after `after`, in order, with the sequence of its last event.
  void read(Sequence after, const std::function<void(std::vector<Event>, Sequence)>& visit) const;

 private:
  const Database& database_;
  Sequence last_ = 0;
  /// The last synced sequence, in a mapped file of its own. RocksDB takes some damage near the end
  /// of its WAL for a torn write; this tells the two apart. It may lag, so it needs no sync.
  Sequence* mark_ = nullptr;
};

}  // namespace dibs::persistence
