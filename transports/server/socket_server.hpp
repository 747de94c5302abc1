#pragma once

#include <boost/asio/local/stream_protocol.hpp>

#include "persistence/descriptor.hpp"
#include "transports/frames.hpp"
#include "transports/server/accept.hpp"
#include "transports/server/connection.hpp"

namespace dibs::server {

/// Serves the `dibs` command over the store's socket. Use it on the loop's thread only.
class SocketServer {
 public:
  /// In the background it makes way for `dibs serve`, and stops after ten minutes without a client.
  SocketServer(boost::asio::io_context& io, Descriptor listener, Connections& connections,
               bool is_in_background, std::function<void()> stop,
               std::function<std::string()> open_board);

  /// Puts off the end of an idle server.
  void note_use() { count_clients(0); }
  void stop_accepting() { acceptor_.close(); }
  /// Whether it was stopped to make way for another server.
  [[nodiscard]] bool is_being_replaced() const { return is_being_replaced_; }

 private:
  std::string obey(const frames::Header& header);
  void count_clients(int change);

  boost::asio::basic_socket_acceptor<boost::asio::local::stream_protocol, Executor> acceptor_;
  boost::asio::steady_timer idle_;
  Connections& connections_;
  bool is_in_background_;
  std::function<void()> stop_;
  std::function<std::string()> open_board_;
  int clients_ = 0;
  bool is_being_replaced_ = false;
};

}  // namespace dibs::server
