#pragma once

#include <boost/asio/ip/tcp.hpp>

#include "transports/server/accept.hpp"
#include "transports/server/adapter.hpp"

namespace dibs::server {

/// Reads `HOST:PORT`. Throws unless it is a loopback address, since HTTP carries the token in
/// clear.
boost::asio::ip::tcp::endpoint loopback_endpoint(const std::string& address);

/// MCP's Streamable HTTP, without sessions. Use it on the loop's thread only.
class HttpServer {
 public:
  /// Throws if it cannot listen.
  HttpServer(boost::asio::io_context& io, const boost::asio::ip::tcp::endpoint& endpoint,
             std::string token, Adapter& adapter);

  [[nodiscard]] std::string url() const;
  void stop_accepting() { acceptor_.close(); }

 private:
  class Connection;

  boost::asio::basic_socket_acceptor<boost::asio::ip::tcp, Executor> acceptor_;
  std::string token_;
  Adapter& adapter_;
};

}  // namespace dibs::server
