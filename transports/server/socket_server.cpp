#include "transports/server/socket_server.hpp"

#include "transports/server/link_connection.hpp"

namespace dibs::server {

constexpr std::chrono::minutes idle_lifetime{10};

SocketServer::SocketServer(boost::asio::io_context& io, Descriptor listener,
                           Connections& connections, bool is_in_background,
                           std::function<void()> stop, std::function<std::string()> open_board)
    : acceptor_(io, {}, listener.release()),
      idle_(io),
      connections_(connections),
      is_in_background_(is_in_background),
      stop_(std::move(stop)),
      open_board_(std::move(open_board)) {
  count_clients(0);
  accept_all(acceptor_, [this](auto socket) {
    if (connections_.size() >= Connections::most_with_local) return;
    count_clients(1);
    serve_link(connections_, std::move(socket),
               {{},
                [this](const frames::Header& header) { return obey(header); },
                [this] { count_clients(-1); }});
  });
}

std::string SocketServer::obey(const frames::Header& header) {
  std::string answer;
  if (header.kind == frames::Kind::board) {
    try {
      frames::append(answer, {.kind = header.kind}, open_board_());
    } catch (const std::exception& error) {
      frames::append(answer, {.kind = header.kind, .slot = 1}, error.what());
    }
  } else if (header.kind == frames::Kind::revoked) {
    connections_.sweep();
    frames::append(answer, header);
  } else if (header.kind == frames::Kind::make_way && !is_in_background_) {
    frames::append(answer, header);
  } else if (header.kind == frames::Kind::make_way || header.kind == frames::Kind::stop) {
    is_being_replaced_ = header.kind == frames::Kind::make_way;
    stop_();
  }
  return answer;
}

void SocketServer::count_clients(int change) {
  clients_ += change;
  idle_.cancel();
  if (clients_ > 0 || !is_in_background_) return;
  idle_.expires_after(idle_lifetime);
  idle_.async_wait([this](auto cancelled) {
    if (!cancelled && clients_ == 0) stop_();
  });
}

}  // namespace dibs::server
