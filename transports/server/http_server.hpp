#pragma once

#include <boost/asio/ip/tcp.hpp>

#include "transports/server/accept.hpp"
#include "transports/server/adapter.hpp"

namespace dibs::server {

/// Reads `HOST:PORT`. Throws unless it is a loopback address, since HTTP carries the token in
/// clear.
boost::asio::ip::tcp::endpoint loopback_endpoint(const std::string& address);

/// What the listeners of one server have in common.
struct Site {
  Adapter& adapter;
  std::string token;
  /// The answer to `/api/about`.
  std::string about;
  /// Called for each request of the board.
  std::function<void()> note_use;
};

/// MCP's Streamable HTTP without sessions, the board, and metrics. Use it on the loop's thread
/// only.
class HttpServer {
 public:
  /// Throws if it cannot listen.
  HttpServer(boost::asio::io_context& io, const boost::asio::ip::tcp::endpoint& endpoint,
             const Site& site);

  /// Such as `http://127.0.0.1:7400`.
  [[nodiscard]] std::string origin() const;
  [[nodiscard]] unsigned short port() const { return acceptor_.local_endpoint().port(); }
  void stop_accepting() { acceptor_.close(); }

 private:
  class Connection;

  boost::asio::basic_socket_acceptor<boost::asio::ip::tcp, Executor> acceptor_;
  const Site& site_;
};

}  // namespace dibs::server
