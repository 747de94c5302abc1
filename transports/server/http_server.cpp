#include "transports/server/http_server.hpp"

#include <boost/url/authority_view.hpp>

#include <sstream>

#include "transports/relay.hpp"

namespace dibs::server {

namespace asio = boost::asio;

HttpOptions with_address(HttpOptions options, const std::string& address) {
  const auto parsed = boost::urls::parse_authority(address);
  if (!parsed || parsed->port().empty() || (parsed->port_number() == 0 && parsed->port() != "0"))
    throw std::runtime_error("--http takes HOST:PORT, such as 127.0.0.1:7400");
  const std::string host = parsed->host_address();
  boost::system::error_code not_an_address;
  options.endpoint = {
      asio::ip::make_address(::strcasecmp(host.c_str(), "localhost") == 0 ? "127.0.0.1" : host,
                             not_an_address),
      parsed->port_number()};
  if (!options.is_public() && (not_an_address || !options.endpoint.address().is_loopback()))
    throw std::runtime_error(
        "without TLS, --http serves loopback only, such as 127.0.0.1. Give --tls-cert and "
        "--tls-key, or --behind-proxy.");
  if (not_an_address)
    throw std::runtime_error("--http takes an address of this machine, such as 0.0.0.0:7400");
  return options;
}

HttpServer::HttpServer(asio::io_context& io, const HttpOptions& options, const Site& site)
    : tls_(options.certificates.empty()
               ? nullptr
               : std::make_unique<TlsFront>(options.certificates, options.key)),
      acceptor_(io, options.endpoint) {
  accept_all(acceptor_, [this, &site, is_public = options.is_public()](auto socket) {
    if (site.connections.size() >= Connections::most) {
      constexpr std::string_view full =
          "HTTP/1.1 503 Service Unavailable\r\nRetry-After: 1\r\nContent-Length: 0\r\nConnection: "
          "close\r\n\r\n";
      if (!tls_) ::send(socket.native_handle(), full.data(), full.size(), MSG_DONTWAIT);
      return;
    }
    boost::system::error_code already_closed;
    socket.set_option(asio::ip::tcp::no_delay{true}, already_closed);
    if (is_public) watch_for_silence(socket.native_handle());
    if (!tls_) return serve_http(site, is_public, std::move(socket));
    if (Descriptor plain = tls_->terminate(Descriptor{socket.release(already_closed)}))
      serve_http(site, is_public, {acceptor_.get_executor(), {AF_UNIX, 0}, plain.release()});
  });
}

std::string HttpServer::origin() const {
  std::ostringstream url;
  url << (tls_ ? "https://" : "http://") << acceptor_.local_endpoint();
  return url.str();
}

}  // namespace dibs::server
