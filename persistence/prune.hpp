#pragma once

#include <filesystem>

#include "messages/time.hpp"

namespace dibs::persistence {

struct Pruned {
  std::uint64_t removed = 0;
  std::uint64_t kept = 0;
};

/// Takes out the events of intents and plans that ended before that time, but for those that an
/// open change may need. The others keep their sequence numbers. The new database replaces the old
/// in one step, so a crash leaves either. Throws if the store is in use.
Pruned prune(const std::filesystem::path& store, Instant before, Instant now);

}  // namespace dibs::persistence
