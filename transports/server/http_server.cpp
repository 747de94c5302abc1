#include "transports/server/http_server.hpp"

#include <fmt/compile.h>

#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <boost/url/authority_view.hpp>

#include <sstream>

#include "transports/board/assets.hpp"
#include "transports/server/http_gate.hpp"

namespace dibs::server {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;
using Socket = asio::basic_stream_socket<tcp, Executor>;

constexpr std::uint32_t most_header_bytes = 16 * limits::kibibyte;
/// How long a refused client may go on sending, so that it gets to read the refusal.
constexpr std::chrono::seconds lingering{2};

}  // namespace

/// One request at a time: its header, its body, the adapter's answer, and the next.
class HttpServer::Connection final : public Peer, public std::enable_shared_from_this<Connection> {
 public:
  Connection(HttpServer& server, Socket socket) : server_(server), socket_(std::move(socket)) {
    // Beast reads 512 bytes at a time into a buffer that has no room yet.
    buffer_.reserve(4 * limits::kibibyte);
    ++server_.site_.adapter.metrics().connections;
  }

  ~Connection() override { --server_.site_.adapter.metrics().connections; }

  void read_header() {
    parser_ = std::make_unique<Parser>();
    parser_->header_limit(most_header_bytes);
    parser_->body_limit(limits::request_bytes);
    http::async_read_header(socket_, buffer_, *parser_, then(&Connection::on_header));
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
                            if (!error || error == asio::error::operation_aborted) return;
                            self->server_.site_.adapter.hang_up(self, std::nullopt);
                          });
  }

 private:
  using Parser = http::request_parser<http::string_body>;
  using Step = void (Connection::*)(error_code);

  struct Continuation {
    std::shared_ptr<Connection> self;
    Step step;
    void operator()(error_code error, std::size_t /*size*/) const { (*self.*step)(error); }
  };

  Continuation then(Step step) { return {shared_from_this(), step}; }

  void on_header(error_code error) {
    if (error) return refuse(error);
    route_ = screen(parser_->get(), server_.site_.token);
    if (const auto* early = std::get_if<EarlyResponse>(&route_)) {
      if (!early->content_type.empty())
        return send(early->status, early->content_type, early->text, board::asset_headers);
      return send(early->status, "text/plain; charset=utf-8", std::string{early->text} + '\n');
    }
    if (!boost::beast::iequals(parser_->get()[http::field::expect], "100-continue"))
      return read_body({});
    constexpr std::string_view go_on = "HTTP/1.1 100 Continue\r\n\r\n";
    asio::async_write(socket_, asio::buffer(go_on), then(&Connection::read_body));
  }

  void read_body(error_code error) {
    // Most bodies arrive with their header, and need no further turn of the loop.
    if (!error && !parser_->is_done() && !parser_->chunked()) {
      buffer_.consume(parser_->put(buffer_.data(), error));
    }
    if (error || parser_->is_done()) return on_body(error);
    http::async_read(socket_, buffer_, *parser_, then(&Connection::on_body));
  }

  void on_body(error_code error) {
    if (error) return refuse(error);
    auto& request = parser_->get();
    Delivery delivery;
    delivery.peer = shared_from_this();
    delivery.payload = std::move(request.body());
    if (is_routed_to(Endpoint::metrics)) return server_.site_.adapter.report_metrics(delivery.peer);
    if (is_routed_to(Endpoint::about)) return respond(0, {server_.site_.about});
    if (const auto* tool = std::get_if<const tools::Tool*>(&route_)) {
      delivery.tool = *tool;
      server_.site_.note_use();
    }
    delivery.headers = mcp_headers(request);
    server_.site_.adapter.deliver(std::move(delivery));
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
    asio::async_write(socket_, asio::buffer(response_), then(&Connection::on_sent));
  }

  void stream(std::string_view message, bool is_last) {
    if (!message.empty()) unsent_events_.append("data: ").append(message).append("\n\n");
    keeps_alive_ = !is_last;
    if (response_.empty()) on_streamed({});
  }

  void on_streamed(error_code error) {
    response_ = std::exchange(unsent_events_, {});
    if (!error && !response_.empty())
      return asio::async_write(socket_, asio::buffer(response_), then(&Connection::on_streamed));
    if (!keeps_alive_) on_sent(error);
  }

  void on_sent(error_code error) {
    if (error) return;
    if (keeps_alive_) return read_header();
    socket_.shutdown(Socket::shutdown_send, error);
    auto deadline = std::make_shared<asio::steady_timer>(socket_.get_executor(), lingering);
    deadline->async_wait([connection = weak_from_this(), deadline](error_code error) {
      if (const auto self = connection.lock()) self->socket_.close(error);
    });
    discard({});
  }

  void discard(error_code error) {
    buffer_.clear();
    if (!error)
      socket_.async_read_some(buffer_.prepare(buffer_.capacity()), then(&Connection::discard));
  }

  HttpServer& server_;
  Socket socket_;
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

tcp::endpoint loopback_endpoint(const std::string& address) {
  const auto parsed = boost::urls::parse_authority(address);
  if (!parsed || parsed->port().empty() || (parsed->port_number() == 0 && parsed->port() != "0")) {
    throw std::runtime_error("--http takes HOST:PORT, such as 127.0.0.1:7400");
  }
  const std::string host = parsed->host_address();
  if (!is_loopback(host)) {
    throw std::runtime_error("--http serves loopback only, such as 127.0.0.1: it has no TLS");
  }
  const bool is_named = parsed->host_type() == boost::urls::host_type::name;
  return {asio::ip::make_address(is_named ? "127.0.0.1" : host), parsed->port_number()};
}

HttpServer::HttpServer(asio::io_context& io, const tcp::endpoint& endpoint, const Site& site)
    : acceptor_(io, endpoint), site_(site) {
  accept_all(acceptor_, [this](Socket socket) {
    error_code already_closed;
    socket.set_option(tcp::no_delay{true}, already_closed);
    std::make_shared<Connection>(*this, std::move(socket))->read_header();
  });
}

std::string HttpServer::origin() const {
  std::ostringstream url;
  url << "http://" << acceptor_.local_endpoint();
  return url.str();
}

}  // namespace dibs::server
