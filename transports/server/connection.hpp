#pragma once

#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/intrusive/list.hpp>

#include "transports/server/accept.hpp"
#include "transports/server/adapter.hpp"
#include "transports/visitor_tokens.hpp"

/// What all connections share, so that no number of slow or greedy clients exhausts the server. Use
/// it on the loop's thread only.
namespace dibs::server {

using Socket = boost::asio::basic_stream_socket<boost::asio::generic::stream_protocol, Executor>;

class Connections;

class Connection : public Peer, public boost::intrusive::list_base_hook<> {
 public:
  Connection(Connections& all, Socket socket);
  ~Connection() override;

 protected:
  static constexpr std::chrono::seconds no_deadline{0};

  /// It is cut unless this is called again within that time.
  void allow(std::chrono::seconds time);
  /// Says that it now buffers so many bytes, and whether there is room for them.
  [[nodiscard]] bool buffers(std::size_t bytes);
  /// Whatever is under way on the socket then fails.
  void cut();

  [[nodiscard]] bool is_revoked() const { return token_ && token_->is_revoked(); }

  Socket socket_;
  /// A visitor's, if it bears one.
  std::optional<VisitorToken> token_;

 private:
  friend Connections;

  Connections& all_;
  std::uint64_t last_second_ = UINT64_MAX;
  std::size_t charge_ = 0;
};

class Connections {
 public:
  static constexpr std::size_t most = 4096;
  /// Local commands and hooks get in even when HTTP has taken all it may.
  static constexpr std::size_t most_with_local = 2 * most;

  Connections(boost::asio::io_context& io, Adapter& adapter) : adapter(adapter), second_hand_(io) {}

  [[nodiscard]] std::size_t size() const { return list_.size(); }

  /// Cuts those whose time has run out, or whose token is revoked.
  void sweep();

  Adapter& adapter;

 private:
  friend Connection;

  /// It runs only while some connection has a deadline.
  void tick();

  boost::intrusive::list<Connection> list_;
  boost::asio::steady_timer second_hand_;
  std::uint64_t second_ = 0;
  bool is_ticking_ = false;
  std::size_t charged_ = 0;
};

}  // namespace dibs::server
