#pragma once

#include <filesystem>
#include <string>

namespace dibs {

extern const std::string_view version;

/// Says in the store which version serves it. Only the holder of the lock may call it.
void publish_version(const std::filesystem::path& store, std::string_view own);

/// The version of the server that is listening in the store.
std::string serving_version(const std::filesystem::path& store);

bool is_older(std::string_view left, std::string_view right);

}  // namespace dibs
