#include "bench/wire.hpp"

#include <fmt/compile.h>
#include <sys/epoll.h>

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

namespace dibs::bench {
namespace {

void receive(Wire& wire) {
  if (!read_some(wire.input, wire.unread)) throw std::runtime_error("a server hung up");
}

}  // namespace

std::string Wire::exchange(std::string_view bytes) {
  write_all(output, bytes);
  for (;; receive(*this)) {
    if (auto response = take_response(unread)) return std::move(*response);
  }
}

Figures run_wires(std::vector<Wire>& wires, const Load& load) {
  const Descriptor poller{checked(::epoll_create1(EPOLL_CLOEXEC), "epoll")};
  Window window{load.seconds};
  std::vector<Agent> agents;
  agents.reserve(wires.size());
  for (std::uint32_t i = 0; i < wires.size(); ++i) {
    epoll_event readable{EPOLLIN, {.u32 = i}};
    checked(::epoll_ctl(poller.get(), EPOLL_CTL_ADD, wires[i].input, &readable), "epoll");
    write_all(wires[i].output, wires[i].request(agents.emplace_back(i, load.workload)));
  }

  constexpr int patience_milliseconds = 60'000;
  std::array<epoll_event, most_clients> ready{};
  for (std::size_t running = wires.size(); running > 0;) {
    const int count = ::epoll_wait(poller.get(), ready.data(), ready.size(), patience_milliseconds);
    if (count == 0) throw std::runtime_error("a server stopped answering");
    for (int i = 0; i < count; ++i) {
      Wire& wire = wires[ready[i].data.u32];
      Agent& agent = agents[ready[i].data.u32];
      receive(wire);
      const auto response = wire.take_response(wire.unread);
      if (!response) continue;
      agent.advance(wire.judge(*response, agent), window);
      if (agent.step == Agent::Step::done) {
        --running;
      } else {
        write_all(wire.output, wire.request(agent));
      }
    }
  }
  return window.figures();
}

std::optional<std::string> take_line(std::string& bytes) {
  const auto end = bytes.find('\n');
  if (end == std::string::npos) return std::nullopt;
  std::string line = bytes.substr(0, end);
  bytes.erase(0, end + 1);
  return line;
}

std::optional<std::string> take_http_response(std::string& bytes, std::string* session) {
  namespace http = boost::beast::http;
  http::response_parser<http::string_body> parser;
  parser.body_limit(UINT64_MAX);
  boost::system::error_code error;
  const std::size_t header = parser.put(boost::asio::buffer(bytes), error);
  if (error && error != http::error::need_more) throw std::runtime_error(error.message());
  // A long body would be parsed again for each part of it that arrives.
  if (error || bytes.size() < header + parser.content_length().value_or(0)) return std::nullopt;
  parser.eager(true);
  const std::size_t body =
      parser.is_done() ? 0 : parser.put(boost::asio::buffer(bytes) + header, error);
  if (!parser.is_done()) return std::nullopt;
  bytes.erase(0, header + body);
  if (session != nullptr) *session = parser.get()["Mcp-Session-Id"];
  return std::move(parser.get().body());
}

std::string http_post(std::string_view path, std::string_view headers, std::string_view body) {
  return fmt::format(
      FMT_COMPILE("POST {} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
                  "Accept: application/json, text/event-stream\r\n{}Content-Length: {}\r\n\r\n{}"),
      path, headers, body.size(), body);
}

}  // namespace dibs::bench
