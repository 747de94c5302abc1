#pragma once

#include <filesystem>

#include "persistence/descriptor.hpp"

/// Being the store's one server. The lock is the kernel's, so a crash leaves nothing stale.
namespace dibs::server {

/// Takes the store, from a background server too if that is older or `replaces_any`. Holds no
/// descriptor if another server keeps it. Throws if one in the foreground should have made way.
Descriptor take_over(const std::filesystem::path& store, bool replaces_any);

/// Becomes readable when anything at the top of the store is deleted, or the store is moved.
Descriptor watch_store(const std::filesystem::path& store);

/// Whether `lock` is still the lock of the store at this path.
bool still_holds(const Descriptor& lock, const std::filesystem::path& store);

}  // namespace dibs::server
