#include "bench/redis.hpp"

#include <fmt/compile.h>

namespace dibs::bench {
namespace {

/// A number or a status with its type's mark (`:1`), or a bulk string's content. Neither holds a
/// line end here.
std::optional<std::string> take_reply(std::string& bytes) {
  const bool is_bulk = bytes.starts_with('$');
  if (is_bulk && std::ranges::count(bytes, '\n') < 2) return std::nullopt;
  if (is_bulk) take_line(bytes);
  auto line = take_line(bytes);
  if (line) line->pop_back();
  if (line && line->starts_with('-')) throw std::runtime_error("redis: " + *line);
  return line;
}

}  // namespace

Redis::Redis(const Scratch& scratch)
    : server_(
          {"redis-server", "--bind", "127.0.0.1", "--port", std::to_string(port_), "--appendonly",
           "yes", "--appendfsync", "always", "--save", "", "--logfile", "/dev/null"},
          scratch.fresh_directory()) {}

Wire Redis::connect() {
  const int socket = sockets_.emplace_back(connect_to(port_)).get();
  return {socket, socket, {}, take_reply};
}

std::string Redis::load_script(std::string_view lua) {
  return connect().exchange(redis_command({"SCRIPT", "LOAD", lua}));
}

std::string redis_command(const std::vector<std::string_view>& words) {
  std::string command = fmt::format(FMT_COMPILE("*{}\r\n"), words.size());
  for (const std::string_view word : words) {
    fmt::format_to(std::back_inserter(command), FMT_COMPILE("${}\r\n{}\r\n"), word.size(), word);
  }
  return command;
}

}  // namespace dibs::bench
