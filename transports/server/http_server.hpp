#pragma once

#include <boost/asio/ip/tcp.hpp>

#include "transports/server/http_connection.hpp"
#include "transports/server/tls_front.hpp"

namespace dibs::server {

struct HttpOptions {
  boost::asio::ip::tcp::endpoint endpoint;
  /// Empty without TLS.
  std::filesystem::path certificates;
  std::filesystem::path key;
  bool is_behind_proxy = false;

  [[nodiscard]] bool is_public() const { return is_behind_proxy || !certificates.empty(); }
};

/// Sets the endpoint from `HOST:PORT`. Throws if that would carry tokens over a network in clear.
HttpOptions with_address(HttpOptions options, const std::string& address);

/// One listener. Use it on the loop's thread only.
class HttpServer {
 public:
  /// Throws if it cannot listen.
  HttpServer(boost::asio::io_context& io, const HttpOptions& options, const Site& site);

  /// Such as `http://127.0.0.1:7400`.
  [[nodiscard]] std::string origin() const;
  [[nodiscard]] unsigned short port() const { return acceptor_.local_endpoint().port(); }
  void stop_accepting() { acceptor_.close(); }

 private:
  std::unique_ptr<TlsFront> tls_;
  boost::asio::basic_socket_acceptor<boost::asio::ip::tcp, Executor> acceptor_;
};

}  // namespace dibs::server
