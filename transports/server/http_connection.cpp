#include "transports/server/http_connection.hpp"

#include <fmt/compile.h>

#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>

#include "transports/board/assets.hpp"
#include "transports/server/http_gate.hpp"
#include "transports/server/link_connection.hpp"

namespace dibs::server {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using boost::system::error_code;

constexpr std::uint32_t most_header_bytes = 16 * limits::kibibyte;
/// How long a refused client may go on sending, so that it gets to read the refusal.
constexpr std::chrono::seconds lingering{2};

constexpr std::chrono::seconds time_for_a_first_request{10};
constexpr std::chrono::seconds time_between_requests{300};
/// For a body to arrive, or a response to be taken.
constexpr std::chrono::seconds time_for_a_transfer{30};
constexpr const char* plain_text = "text/plain; charset=utf-8";

/// One request at a time: its header, its body, the adapter's answer, and the next.
class HttpConnection final : public Connection,
                             public std::enable_shared_from_this<HttpConnection> {
 public:
  HttpConnection(const Site& site, bool is_public, Socket socket)
      : Connection(site.connections, std::move(socket)), site_(site), is_public_(is_public) {
    // Beast reads 512 bytes at a time into a buffer that has no room yet.
    buffer_.reserve(4 * limits::kibibyte);
  }

  void read_header(std::chrono::seconds time) {
    allow(time);
    token_.reset();
    parser_ = std::make_unique<Parser>();
    parser_->header_limit(most_header_bytes);
    parser_->body_limit(limits::request_bytes);
    http::async_read_header(socket_, buffer_, *parser_, then(&HttpConnection::on_header));
  }

  void respond(std::uint16_t /*slot*/, mcp::Response response) override {
    if (std::exchange(is_watching_, false)) {
      error_code closed;
      socket_.cancel(closed);
    }
    if (is_streaming_) return stream(response.body, true);
    send(static_cast<http::status>(response.http_status),
         is_routed_to(Endpoint::metrics) ? "text/plain; version=0.0.4; charset=utf-8"
                                         : "application/json",
         response.body);
  }

  /// Turns the response into a stream of events, which ends with the connection.
  void notify(std::string_view message) override {
    if (!std::exchange(is_streaming_, true)) {
      unsent_events_ =
          "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nX-Accel-Buffering: "
          "no\r\nConnection: close\r\n\r\n";
      response_.clear();
    }
    stream(message, false);
  }

  [[nodiscard]] bool is_behind() const override { return !response_.empty() && is_streaming_; }

  void watch_for_hang_up() override {
    if (std::exchange(is_watching_, true)) return;
    socket_.async_receive(asio::buffer(peeked_), Socket::message_peek,
                          [self = shared_from_this()](error_code error, std::size_t /*size*/) {
                            const bool is_answered =
                                error == asio::error::operation_aborted && self->socket_.is_open();
                            // A stream is its connection's last response, so more input can only be
                            // a mistake.
                            if (is_answered || (!error && !self->is_streaming_)) return;
                            self->site_.connections.adapter.hang_up(self, std::nullopt);
                          });
  }

 private:
  using Parser = http::request_parser<http::string_body>;
  using Step = void (HttpConnection::*)(error_code);

  struct Continuation {
    std::shared_ptr<HttpConnection> self;
    Step step;
    void operator()(error_code error, std::size_t /*size*/) const { (*self.*step)(error); }
  };

  Continuation then(Step step) { return {shared_from_this(), step}; }

  void on_header(error_code error) {
    if (error) return refuse(error);
    allow(time_for_a_transfer);
    route_ = screen(parser_->get(), is_public_,
                    [this](std::string_view given) { return is_let_in(given); });
    if (const auto* early = std::get_if<EarlyResponse>(&route_)) {
      if (!early->content_type.empty())
        return send(early->status, early->content_type, early->text, board::asset_headers);
      return send(early->status, plain_text, std::string{early->text} + '\n');
    }
    if (!buffers(parser_->content_length().value_or(0))) return refuse_as_busy();
    if (!boost::beast::iequals(parser_->get()[http::field::expect], "100-continue"))
      return read_body({});
    constexpr std::string_view go_on = "HTTP/1.1 100 Continue\r\n\r\n";
    asio::async_write(socket_, asio::buffer(go_on), then(&HttpConnection::read_body));
  }

  void read_body(error_code error) {
    // Most bodies arrive with their header, and need no further turn of the loop.
    if (!error && !parser_->is_done() && !parser_->chunked()) {
      buffer_.consume(parser_->put(buffer_.data(), error));
    }
    if (error || parser_->is_done()) return on_body(error);
    if (parser_->chunked() && !buffers(parser_->get().body().size())) return refuse_as_busy();
    http::async_read_some(socket_, buffer_, *parser_, then(&HttpConnection::read_body));
  }

  void on_body(error_code error) {
    if (error) return refuse(error);
    allow(no_deadline);
    if (is_routed_to(Endpoint::link)) return become_link();
    if (is_routed_to(Endpoint::about)) return respond(0, {site_.about});
    if (is_routed_to(Endpoint::metrics))
      return site_.connections.adapter.report_metrics(shared_from_this());
    auto& request = parser_->get();
    Delivery delivery{shared_from_this(), 0, std::move(request.body()), {}, mcp_headers(request)};
    if (token_)
      delivery.caller.visitor =
          std::make_shared<Visitor>(Visitor{token_->agent, "token " + token_->id()});
    if (const auto* tool = std::get_if<const tools::Tool*>(&route_)) {
      delivery.tool = *tool;
      site_.note_use();
    }
    site_.connections.adapter.deliver(std::move(delivery));
  }

  bool is_let_in(std::string_view given) {
    if (!is_public_ && is_same_secret(given, site_.token)) return true;
    token_ = find_token(site_.store, given);
    return token_.has_value();
  }

  void become_link() {
    if (!token_)
      return send(http::status::unauthorized, plain_text,
                  "A link needs a token from `dibs token create`.\n");
    constexpr std::string_view switching =
        "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: dibs\r\n\r\n";
    allow(time_for_a_transfer);
    asio::async_write(socket_, asio::buffer(switching),
                      [self = shared_from_this()](error_code error, std::size_t /*size*/) {
                        if (!error)
                          serve_link(self->site_.connections, std::move(self->socket_),
                                     {self->token_});
                      });
  }

  void refuse_as_busy() {
    send(http::status::service_unavailable, plain_text, "Too many large requests are under way.\n",
         "Retry-After: 1\r\n");
  }

  [[nodiscard]] bool is_routed_to(Endpoint wanted) const {
    const auto* endpoint = std::get_if<Endpoint>(&route_);
    return endpoint != nullptr && *endpoint == wanted;
  }

  void refuse(error_code error) {
    if (error == http::error::body_limit) return respond(0, mcp::too_large());
    const bool is_malformed =
        error.category() == make_error_code(http::error::bad_method).category() &&
        error != http::error::end_of_stream && error != http::error::partial_message;
    if (is_malformed) send(http::status::bad_request, "text/plain", error.message() + '\n');
  }

  void send(http::status status, std::string_view content_type, std::string_view body,
            std::string_view more_headers = {}) {
    allow(time_for_a_transfer);
    if (!buffers(body.size())) return cut();
    // Written out in one piece: Beast's serialiser would cost a tenth of the whole call.
    keeps_alive_ = parser_->is_done() && parser_->keep_alive() && parser_->get().version() >= 11;
    response_.clear();
    fmt::format_to(std::back_inserter(response_),
                   FMT_COMPILE("HTTP/1.1 {} {}\r\nContent-Length: {}\r\n"),
                   static_cast<unsigned>(status), std::string_view{http::obsolete_reason(status)},
                   body.size());
    if (!body.empty()) response_.append("Content-Type: ").append(content_type).append("\r\n");
    if (status == http::status::unauthorized) response_ += "WWW-Authenticate: Bearer\r\n";
    if (status == http::status::method_not_allowed) response_ += "Allow: POST\r\n";
    if (!keeps_alive_) response_ += "Connection: close\r\n";
    response_.append(more_headers).append("\r\n");
    if (parser_->get().method() != http::verb::head) response_ += body;
    asio::async_write(socket_, asio::buffer(response_), then(&HttpConnection::on_sent));
  }

  void stream(std::string_view message, bool is_last) {
    if (!message.empty()) unsent_events_.append("data: ").append(message).append("\n\n");
    keeps_alive_ = !is_last;
    if (response_.empty()) on_streamed({});
  }

  void on_streamed(error_code error) {
    response_ = std::exchange(unsent_events_, {});
    allow(response_.empty() ? no_deadline : time_for_a_transfer);
    if (!error && !response_.empty())
      return asio::async_write(socket_, asio::buffer(response_),
                               then(&HttpConnection::on_streamed));
    if (!keeps_alive_) on_sent(error);
  }

  void on_sent(error_code error) {
    if (error) return;
    if (response_.capacity() > 64 * limits::kibibyte) std::string{}.swap(response_);
    static_cast<void>(buffers(0));
    // Only a client with a token may stay for long.
    if (keeps_alive_)
      return read_header(std::holds_alternative<EarlyResponse>(route_) ? time_for_a_first_request
                                                                       : time_between_requests);
    parser_.reset();
    socket_.shutdown(Socket::shutdown_send, error);
    allow(lingering);
    discard({});
  }

  void discard(error_code error) {
    buffer_.clear();
    if (!error)
      socket_.async_read_some(buffer_.prepare(buffer_.capacity()), then(&HttpConnection::discard));
  }

  const Site& site_;
  bool is_public_;
  boost::beast::flat_buffer buffer_;
  std::unique_ptr<Parser> parser_;
  Route route_;
  std::string response_;
  bool keeps_alive_ = false;
  bool is_streaming_ = false;
  std::string unsent_events_;
  std::array<char, 1> peeked_{};
  bool is_watching_ = false;
};

}  // namespace

void serve_http(const Site& site, bool is_public, Socket socket) {
  std::make_shared<HttpConnection>(site, is_public, std::move(socket))
      ->read_header(time_for_a_first_request);
}

}  // namespace dibs::server
