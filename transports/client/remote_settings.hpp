#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace dibs::client {

struct RemoteServer {
  std::string url;
  std::string token;
  /// A file of certificates to trust; empty for the system's.
  std::string authority;
};

/// The server that `DIBS_URL` names, or else the one that the store has joined, if any.
/// `DIBS_TOKEN` serves for either.
std::optional<RemoteServer> remote_server(const std::filesystem::path& store);

/// An address or its path, less a final `/mcp` or slash.
std::string without_endpoint(std::string url);

void join(const std::filesystem::path& store, const RemoteServer& server);
/// Says whether it had joined one.
bool leave(const std::filesystem::path& store);

}  // namespace dibs::client
