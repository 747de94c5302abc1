#include "transports/remote/dial.hpp"

#include <fmt/format.h>
#include <boost/asio/connect.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/url/parse.hpp>

#include <csignal>
#include <thread>

#include "messages/text.hpp"
#include "transports/relay.hpp"

namespace dibs::remote {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;

/// Every step blocks, so one alarm bounds them all.
void give_up_after(unsigned seconds) {
  std::signal(SIGALRM, [](int /*signal*/) {
    write_all(STDERR_FILENO, "the remote server does not answer\n");
    ::_exit(1);
  });
  ::alarm(seconds);
}

/// A server that restarts refuses connections for a moment.
tcp::socket connect(asio::io_context& io, const tcp::resolver::results_type& addresses) {
  tcp::socket socket{io};
  boost::system::error_code error;
  for (int attempt = 0; asio::connect(socket, addresses, error),
           error == asio::error::connection_refused && attempt < 20;
       ++attempt)
    std::this_thread::sleep_for(std::chrono::milliseconds{100});
  if (error) throw std::runtime_error(error.message());
  watch_for_silence(socket.native_handle());
  return socket;
}

template <class Stream>
void upgrade(Stream& stream, const boost::urls::url_view& url, const std::string& token) {
  const std::string base = client::without_endpoint(std::string{url.encoded_path()});
  asio::write(stream, asio::buffer(fmt::format(
                          "GET {}/link HTTP/1.1\r\nHost: {}\r\nAuthorization: Bearer "
                          "{}\r\nConnection: Upgrade\r\nUpgrade: dibs\r\n\r\n",
                          base, std::string_view{url.encoded_host_and_port()}, printable(token))));
  // Nothing follows the header until we speak.
  std::string response;
  asio::read_until(stream, asio::dynamic_buffer(response, 65536), "\r\n\r\n");
  const std::string status = response.substr(0, response.find('\r'))
                                 .substr(std::min(response.find(' ') + 1, response.find('\r')));
  if (status.starts_with("401"))
    throw std::runtime_error(
        "it does not know this token. Make one there with `dibs token create`, and set DIBS_TOKEN");
  if (!status.starts_with("101")) throw std::runtime_error("it answered " + status);
}

}  // namespace

void relay(const client::RemoteServer& server, Descriptor socket,
           const std::function<void()>& on_ready) try {
  const auto url = boost::urls::parse_uri(server.url);
  const bool has_tls = url && url->scheme_id() == boost::urls::scheme::https;
  if (!has_tls && !(url && url->scheme_id() == boost::urls::scheme::http))
    throw std::runtime_error("that is no https:// address");

  give_up_after(10);
  asio::io_context io{1};
  const std::string host = url->host_address();
  const auto addresses = tcp::resolver{io}.resolve(host,
                                                   url->has_port() ? std::string{url->port()}
                                                   : has_tls       ? "443"
                                                                   : "80",
                                                   tcp::resolver::numeric_service);
  const auto run = [&]<class Stream>(const std::shared_ptr<Stream>& stream) {
    upgrade(*stream, *url, server.token);
    ::alarm(0);
    on_ready();
    if (socket)
      Relay<Stream>::start(stream, {io, asio::local::stream_protocol{}, socket.release()});
    io.run();
  };
  if (!has_tls) {
    if (!std::all_of(addresses.begin(), addresses.end(),
                     [](const auto& found) { return found.endpoint().address().is_loopback(); }))
      throw std::runtime_error("http:// would send the token in clear. Use https://");
    return run(std::make_shared<tcp::socket>(connect(io, addresses)));
  }

  asio::ssl::context trust{asio::ssl::context::tls_client};
  ::SSL_CTX_set_min_proto_version(trust.native_handle(), TLS1_2_VERSION);
  boost::system::error_code unreadable;
  server.authority.empty() ? trust.set_default_verify_paths(unreadable)
                           : trust.load_verify_file(server.authority, unreadable);
  if (unreadable) throw std::runtime_error("no certificate can be read from " + server.authority);
  const auto stream =
      std::make_shared<asio::ssl::stream<tcp::socket>>(connect(io, addresses), trust);
  stream->set_verify_mode(asio::ssl::verify_peer);
  ::SSL_set1_host(stream->native_handle(), host.c_str());
  if (url->host_type() == boost::urls::host_type::name)
    ::SSL_set_tlsext_host_name(stream->native_handle(), host.c_str());
  boost::system::error_code failed;
  stream->handshake(asio::ssl::stream_base::client, failed);
  if (const long verdict = ::SSL_get_verify_result(stream->native_handle()); verdict != X509_V_OK)
    throw std::runtime_error(
        fmt::format("its certificate is not trusted ({}). --ca names one to trust",
                    ::X509_verify_cert_error_string(verdict)));
  if (failed) throw std::runtime_error("TLS failed: " + failed.message());
  run(stream);
} catch (const std::exception& error) {
  throw std::runtime_error(
      fmt::format("cannot use the server at {}: {}.", server.url, error.what()));
}

}  // namespace dibs::remote
