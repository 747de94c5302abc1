#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace dibs {

/// From the kernel's generator, so fit for secrets.
std::uint64_t random_number();

/// The bearer token of an agent on another machine.
std::string new_visitor_secret();

/// The bearer token for HTTP: `DIBS_TOKEN` where set, else the store's own, made on first use.
std::string http_token(const std::filesystem::path& store);

}  // namespace dibs
