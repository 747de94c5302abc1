#include "transports/server/socket_server.hpp"

#include <boost/asio/write.hpp>

#include "transports/frames.hpp"
#include "transports/server/logging.hpp"

namespace dibs::server {
namespace {

namespace asio = boost::asio;
using Protocol = asio::local::stream_protocol;
using Socket = asio::basic_stream_socket<Protocol, Executor>;

constexpr std::chrono::minutes idle_lifetime{10};
/// A client that lets this much pile up is not reading, and is dropped.
constexpr std::size_t most_unsent_bytes = 8 * limits::request_bytes;

}  // namespace

class SocketServer::Connection final : public Peer,
                                       public std::enable_shared_from_this<Connection> {
 public:
  Connection(SocketServer& server, Socket socket) : server_(server), socket_(std::move(socket)) {}

  void read() {
    socket_.async_read_some(asio::buffer(chunk_),
                            [self = shared_from_this()](auto error, auto size) {
                              self->unread_.append(self->chunk_.data(), size);
                              error || !self->handle_frames() ? self->close() : self->read();
                            });
  }

  void respond(std::uint16_t slot, mcp::Response response) override {
    send({.kind = frames::Kind::payload, .slot = slot}, response.body);
  }

  void notify(std::string_view message) override {
    send({.kind = frames::Kind::notification}, message);
  }

  [[nodiscard]] bool is_behind() const override { return !sending_.empty(); }

 private:
  /// Says whether the client keeps to the protocol.
  bool handle_frames() {
    std::string_view rest = unread_;
    while (const auto frame = frames::take(rest)) handle(*frame);
    unread_.erase(0, unread_.size() - rest.size());
    return unread_.size() <= limits::request_bytes + sizeof(frames::Header);
  }

  void handle(const frames::Frame& frame) {
    const frames::Header& header = frame.header;
    if (header.kind == frames::Kind::hello && client_id_ == 0) {
      client_id_ = header.serial;
      caller_.worktree = std::make_shared<std::filesystem::path>(frame.body);
      if (header.slot == 1)
        server_.adapter_.open_session(caller_.session.emplace(SessionId{client_id_}));
    } else if (header.kind == frames::Kind::payload) {
      caller_.retry = RetryKey{client_id_ + header.slot, header.serial};
      server_.adapter_.deliver({shared_from_this(), header.slot, std::string{frame.body}, caller_});
    } else if (header.kind == frames::Kind::board) {
      open_board();
    } else if (header.kind == frames::Kind::make_way && !server_.is_in_background_) {
      send(header, {});
    } else if (header.kind == frames::Kind::make_way || header.kind == frames::Kind::stop) {
      server_.is_being_replaced_ = header.kind == frames::Kind::make_way;
      server_.stop_();
    }
  }

  void open_board() try {
    send({.kind = frames::Kind::board}, server_.open_board_());
  } catch (const std::exception& error) {
    send({.kind = frames::Kind::board, .slot = 1}, error.what());
  }

  void send(frames::Header header, std::string_view body) {
    frames::append(unsent_, header, body);
    if (unsent_.size() > most_unsent_bytes) {
      log_warning("dropped a client that does not read its replies");
      return abandon();
    }
    if (sending_.empty()) write();
  }

  void write() {
    sending_.swap(unsent_);
    asio::async_write(socket_, asio::buffer(sending_),
                      [self = shared_from_this()](auto error, auto) {
                        self->sending_.clear();
                        if (error) self->abandon();
                        if (!self->unsent_.empty()) self->write();
                      });
  }

  /// The read that is under way then fails, and closes the connection.
  void abandon() {
    unsent_.clear();
    boost::system::error_code already_closed;
    socket_.shutdown(Socket::shutdown_both, already_closed);
  }

  void close() {
    abandon();
    server_.adapter_.hang_up(shared_from_this(), caller_.session);
    server_.count_clients(-1);
  }

  SocketServer& server_;
  Socket socket_;
  std::array<char, 8 * limits::kibibyte> chunk_;
  std::string unread_;
  std::string unsent_;
  std::string sending_;
  std::uint64_t client_id_ = 0;
  Caller caller_;
};

SocketServer::SocketServer(asio::io_context& io, Descriptor listener, Adapter& adapter,
                           bool is_in_background, std::function<void()> stop,
                           std::function<std::string()> open_board)
    : acceptor_(io, Protocol{}, listener.release()),
      idle_(io),
      adapter_(adapter),
      is_in_background_(is_in_background),
      stop_(std::move(stop)),
      open_board_(std::move(open_board)) {
  count_clients(0);
  accept_all(acceptor_, [this](Socket socket) {
    count_clients(1);
    std::make_shared<Connection>(*this, std::move(socket))->read();
  });
}

void SocketServer::count_clients(int change) {
  clients_ += change;
  adapter_.metrics().connections += change;
  idle_.cancel();
  if (clients_ > 0 || !is_in_background_) return;
  idle_.expires_after(idle_lifetime);
  idle_.async_wait([this](auto cancelled) {
    if (!cancelled && clients_ == 0) stop_();
  });
}

}  // namespace dibs::server
