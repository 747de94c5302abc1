#pragma once

#include <cstdint>
#include <filesystem>

namespace dibs::persistence {

/// How many events the log holds up to some point.
using Sequence = std::uint64_t;

/// The last sequence known to be synced, in a mapped file of its own. It tells a write that a crash
/// tore, which nobody was told of, from damage to the log. It may lag, so it needs no sync.
class Mark {
 public:
  explicit Mark(std::filesystem::path file);
  ~Mark();
  Mark(const Mark&) = delete;
  Mark& operator=(const Mark&) = delete;

  void advance(Sequence synced) { *value_ = synced; }

  /// Throws if a log that ends at `last` has lost synced events.
  void require_reached_by(Sequence last) const;

 private:
  std::filesystem::path file_;
  Sequence* value_;
};

}  // namespace dibs::persistence
