#pragma once

#include <filesystem>
#include <functional>

#include "messages/refusal.hpp"
#include "messages/upkeep.hpp"

/// Work on a whole store while it is in use. Each is safe on any thread, blocks, and throws if the
/// disk fails.
namespace dibs::persistence {

class Database;

/// Makes `target` a store that holds every event synced so far.
Result<StoreReport> back_up(const Database& database, const std::filesystem::path& store,
                            const std::filesystem::path& target);

/// Replays the whole log beside a copy of the store, and compares each record of the two.
StoreReport check_store(const Database& database, const std::filesystem::path& store,
                        const std::function<void(std::size_t done, std::size_t all)>& progress);

}  // namespace dibs::persistence
