#include "transports/server/tls_front.hpp"

#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/ssl.hpp>

#include <thread>

#include "transports/relay.hpp"

namespace dibs::server {

namespace asio = boost::asio;
using Stream = asio::ssl::stream<asio::generic::stream_protocol::socket>;

struct TlsFront::Parts {
  asio::io_context io{1};
  asio::ssl::context context{asio::ssl::context::tls_server};
  std::jthread thread;

  void shake_hands(int connection, int inner_end) {
    const auto stream = std::make_shared<Stream>(
        asio::generic::stream_protocol::socket{io, {AF_INET, IPPROTO_TCP}, connection}, context);
    const auto inner =
        std::make_shared<Relay<Stream>::Inner>(io, asio::local::stream_protocol{}, inner_end);
    // The server closes its end if no request comes in time, which also ends a slow handshake.
    inner->async_wait(asio::socket_base::wait_read, [stream](boost::system::error_code cancelled) {
      if (!cancelled) stream->lowest_layer().close(cancelled);
    });
    stream->async_handshake(asio::ssl::stream_base::server,
                            [stream, inner](boost::system::error_code error) {
                              boost::system::error_code closed;
                              inner->cancel(closed);
                              if (!error) Relay<Stream>::start(stream, std::move(*inner));
                            });
  }
};

TlsFront::TlsFront(const std::filesystem::path& certificates, const std::filesystem::path& key)
    : parts_(std::make_unique<Parts>()) {
  asio::ssl::context& context = parts_->context;
  ::SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
  ::SSL_CTX_set_session_cache_mode(context.native_handle(), SSL_SESS_CACHE_OFF);
  boost::system::error_code error;
  context.use_certificate_chain_file(certificates, error);
  if (error)
    throw std::runtime_error("cannot use the certificate in " + certificates.string() + ": " +
                             error.message());
  context.use_private_key_file(key, asio::ssl::context::pem, error);
  if (error || ::SSL_CTX_check_private_key(context.native_handle()) != 1)
    throw std::runtime_error(key.string() + " does not hold the certificate's private key");
  parts_->thread = std::jthread{[&io = parts_->io] {
    const auto keep_running = asio::make_work_guard(io);
    io.run();
  }};
}

TlsFront::~TlsFront() {
  parts_->io.stop();
}

Descriptor TlsFront::terminate(Descriptor connection) {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return Descriptor{};
  asio::post(parts_->io, [&parts = *parts_, outer = connection.release(), inner = ends[0]] {
    parts.shake_hands(outer, inner);
  });
  return Descriptor{ends[1]};
}

}  // namespace dibs::server
