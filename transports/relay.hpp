#pragma once

#include <netinet/tcp.h>

#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/write.hpp>

#include <array>

/// TLS ends in a relay at each end, so that all else deals with plain sockets.
namespace dibs {

/// Makes a connection to another machine fail once that has been silent for half a minute.
inline void watch_for_silence(int socket) {
  const auto set = [socket](int level, int option, int value) {
    ::setsockopt(socket, level, option, &value, sizeof value);
  };
  set(IPPROTO_TCP, TCP_NODELAY, 1);
  set(SOL_SOCKET, SO_KEEPALIVE, 1);
  set(IPPROTO_TCP, TCP_KEEPIDLE, 10);
  set(IPPROTO_TCP, TCP_KEEPINTVL, 5);
  set(IPPROTO_TCP, TCP_USER_TIMEOUT, 30'000);
}

/// Copies bytes both ways between a stream and a local socket, until either ends.
template <class Outer>
class Relay : public std::enable_shared_from_this<Relay<Outer>> {
 public:
  using Inner = boost::asio::local::stream_protocol::socket;

  static void start(std::shared_ptr<Outer> outer, Inner inner) {
    const auto relay = std::make_shared<Relay>(std::move(outer), std::move(inner));
    relay->pump(*relay->outer_, relay->inner_, relay->inward_);
    relay->pump(relay->inner_, *relay->outer_, relay->outward_);
  }

  Relay(std::shared_ptr<Outer> outer, Inner inner)
      : outer_(std::move(outer)), inner_(std::move(inner)) {}

 private:
  using Chunk = std::array<char, 8192>;

  template <class From, class To>
  void pump(From& from, To& to, Chunk& chunk) {
    from.async_read_some(
        boost::asio::buffer(chunk), [self = this->shared_from_this(), &from, &to, &chunk](
                                        boost::system::error_code error, std::size_t size) {
          if (error) return self->close();
          boost::asio::async_write(
              to, boost::asio::buffer(chunk, size),
              [self, &from, &to, &chunk](boost::system::error_code failed, std::size_t /*size*/) {
                failed ? self->close() : self->pump(from, to, chunk);
              });
        });
  }

  void close() {
    boost::system::error_code already_closed;
    outer_->lowest_layer().close(already_closed);
    inner_.close(already_closed);
  }

  std::shared_ptr<Outer> outer_;
  Inner inner_;
  Chunk inward_;
  Chunk outward_;
};

}  // namespace dibs
