#pragma once

#include "transports/server/connection.hpp"

namespace dibs::server {

/// What the listeners of one server have in common.
struct Site {
  Connections& connections;
  std::filesystem::path store;
  /// The owner's, which only a private listener takes.
  std::string token;
  /// The answer to `/api/about`.
  std::string about;
  /// Called for each request of the board.
  std::function<void()> note_use;
};

/// Serves MCP's Streamable HTTP without sessions, the board, metrics, and links from other
/// machines. It `is_public` if those can reach it.
void serve_http(const Site& site, bool is_public, Socket socket);

}  // namespace dibs::server
