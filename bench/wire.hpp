#pragma once

#include <functional>
#include <optional>

#include "bench/workload.hpp"

/// The load generator for everything that is reached through a socket or a pipe.
namespace dibs::bench {

/// One client's connection, and how it spells the workload.
struct Wire {
  int input = -1;
  int output = -1;
  std::function<std::string(const Agent&)> request;
  /// Takes a whole response off the front of the bytes, if there is one.
  std::function<std::optional<std::string>(std::string& bytes)> take_response;
  /// Throws on anything but an expected answer.
  std::function<Agent::Verdict(const std::string& response, Agent&)> judge;
  /// Makes an MCP message ready to send.
  std::function<std::string(std::string_view message)> frame;
  std::string unread;

  /// Sends one request and blocks for its response.
  std::string exchange(std::string_view bytes);
};

/// Runs one agent on each wire, all from this thread.
Figures run_wires(std::vector<Wire>& wires, const Load& load);

std::optional<std::string> take_line(std::string& bytes);

/// The body. `session`, if given, gets the value of `Mcp-Session-Id`.
std::optional<std::string> take_http_response(std::string& bytes, std::string* session = nullptr);

/// `headers` are whole lines.
std::string http_post(std::string_view path, std::string_view headers, std::string_view body);

}  // namespace dibs::bench
