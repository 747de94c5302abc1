#include "transports/server/link_connection.hpp"

#include <boost/asio/write.hpp>

#include "transports/server/logging.hpp"

namespace dibs::server {
namespace {

namespace asio = boost::asio;

/// A client that lets this much pile up is not reading, and is dropped.
constexpr std::size_t most_unsent_bytes = 8 * limits::request_bytes;
constexpr std::chrono::seconds time_for_a_frame{30};

/// A buffer that one large message has stretched gives its memory back.
void shrink(std::string& buffer) {
  if (buffer.capacity() > 64 * limits::kibibyte && buffer.size() < buffer.capacity() / 4)
    buffer.shrink_to_fit();
}

class LinkConnection final : public Connection,
                             public std::enable_shared_from_this<LinkConnection> {
 public:
  LinkConnection(Connections& all, Socket socket, LinkTerms terms)
      : Connection(all, std::move(socket)), adapter_(all.adapter), terms_(std::move(terms)) {
    token_ = std::exchange(terms_.token, {});
    allow(time_for_a_frame);
  }

  void read() {
    socket_.async_read_some(asio::buffer(chunk_),
                            [self = shared_from_this()](auto error, auto size) {
                              self->unread_.append(self->chunk_.data(), size);
                              error || !self->handle_frames() ? self->close() : self->read();
                            });
  }

  void respond(std::uint16_t slot, mcp::Response response) override {
    frames::append(unsent_, {.kind = frames::Kind::payload, .slot = slot}, response.body);
    send();
  }

  void notify(std::string_view message) override {
    frames::append(unsent_, {.kind = frames::Kind::notification}, message);
    send();
  }

  [[nodiscard]] bool is_behind() const override { return !sending_.empty(); }

 private:
  /// The owner's own programs are served whatever visitors do.
  [[nodiscard]] bool has_room() {
    return !token_ || buffers(unread_.size() + unsent_.size() + sending_.size());
  }

  /// Says whether the client may go on.
  bool handle_frames() {
    if (is_revoked()) return false;
    std::string_view rest = unread_;
    while (const auto frame = frames::take(rest)) handle(*frame);
    // The time for a frame runs from its first byte.
    if (rest.size() < unread_.size() || !is_in_frame_)
      allow(rest.empty() ? no_deadline : time_for_a_frame);
    is_in_frame_ = !rest.empty();
    unread_.erase(0, unread_.size() - rest.size());
    shrink(unread_);
    return unread_.size() <= limits::request_bytes + sizeof(frames::Header) && has_room();
  }

  void handle(const frames::Frame& frame) {
    const frames::Header& header = frame.header;
    if (header.kind == frames::Kind::hello && client_id_ == 0) {
      greet(frame);
    } else if (header.kind == frames::Kind::payload && client_id_ != 0) {
      caller_.retry = RetryKey{client_id_ + header.slot, header.serial};
      adapter_.deliver({shared_from_this(), header.slot, std::string{frame.body}, caller_});
    } else if (terms_.command) {
      unsent_ += terms_.command(header);
      send();
    }
  }

  void greet(const frames::Frame& hello) {
    client_id_ = hello.header.serial | 1;
    const std::string place{hello.body.substr(0, 2 * limits::path_bytes)};
    if (token_) {
      caller_.visitor = std::make_shared<Visitor>(
          Visitor{token_->agent, "at " + place, place.substr(place.find(':') + 1)});
    } else {
      caller_.worktree = std::make_shared<std::filesystem::path>(place);
    }
    if (hello.header.slot == 1)
      adapter_.open_session(caller_.session.emplace(SessionId{client_id_}));
  }

  void send() {
    if (socket_.is_open() && (unsent_.size() > most_unsent_bytes || !has_room())) {
      log_warning("dropped a client that does not read its replies");
      cut();
    }
    if (!socket_.is_open()) std::string{}.swap(unsent_);
    if (!sending_.empty() || unsent_.empty()) return;
    sending_.swap(unsent_);
    asio::async_write(socket_, asio::buffer(sending_),
                      [self = shared_from_this()](auto error, auto /*size*/) {
                        self->sending_.clear();
                        shrink(self->sending_);
                        error ? self->cut() : self->send();
                      });
  }

  void close() {
    cut();
    adapter_.hang_up(shared_from_this(), caller_.session);
    if (terms_.on_close) terms_.on_close();
  }

  Adapter& adapter_;
  LinkTerms terms_;
  std::array<char, 8 * limits::kibibyte> chunk_;
  std::string unread_;
  std::string unsent_;
  std::string sending_;
  bool is_in_frame_ = false;
  std::uint64_t client_id_ = 0;
  Caller caller_;
};

}  // namespace

void serve_link(Connections& all, Socket socket, LinkTerms terms) {
  std::make_shared<LinkConnection>(all, std::move(socket), std::move(terms))->read();
}

}  // namespace dibs::server
