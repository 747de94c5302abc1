#pragma once

#include <filesystem>

#include "persistence/descriptor.hpp"

/// Being the store's one server. The lock is the kernel's, so a crash leaves nothing stale.
namespace dibs::server {

/// Holds no descriptor if another server has the store.
Descriptor try_lock(const std::filesystem::path& store);

/// Takes the store from a background server, if one has it. Throws if one in the foreground has.
Descriptor take_over(const std::filesystem::path& store);

/// Becomes readable when anything at the top of the store is deleted, or the store is moved.
Descriptor watch_store(const std::filesystem::path& store);

/// Whether `lock` is still the lock of the store at this path.
bool still_holds(const Descriptor& lock, const std::filesystem::path& store);

}  // namespace dibs::server
