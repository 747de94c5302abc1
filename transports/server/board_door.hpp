#pragma once

#include "transports/server/http_server.hpp"

namespace dibs::server {

/// The listener that `dibs board` asks for. The store keeps its port, so that an open page finds
/// the next server. Use it on the loop's thread only.
class BoardDoor {
 public:
  BoardDoor(boost::asio::io_context& io, const std::filesystem::path& store,
            std::function<const Site&()> site)
      : io_(io), port_file_(store / "board.port"), site_(std::move(site)) {}

  /// Returns the page's address, token included. Throws if it cannot listen.
  std::string open();
  /// Listens where an earlier server did, if one did and the port is free.
  void reopen();
  void close();

 private:
  void listen(unsigned short port);

  boost::asio::io_context& io_;
  std::filesystem::path port_file_;
  std::function<const Site&()> site_;
  std::unique_ptr<HttpServer> server_;
};

/// As JSON: the repository's name, whom the board acts for, and the version.
std::string describe_repository(const std::filesystem::path& worktree);

}  // namespace dibs::server
