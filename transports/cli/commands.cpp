#include "transports/cli/commands.hpp"

#include <fmt/core.h>

#include "messages/json.hpp"
#include "transports/cli/reference.hpp"
#include "transports/cli/status.hpp"
#include "transports/client/launch.hpp"
#include "transports/client/link.hpp"
#include "transports/token.hpp"

namespace dibs::cli {
namespace {

/// Escapes are JSON's own, so the output still parses to the same value.
int print_json(const client::ToolReply& reply) {
  fmt::print("{}\n", printable(reply.text));
  return reply.is_refusal ? 1 : 0;
}

}  // namespace

int serve(const analysis::Location& location, const std::string& http) {
  const std::filesystem::path program = client::server_program();
  return checked(::execl(program.c_str(), program.c_str(), "foreground", location.worktree.c_str(),
                         location.store.c_str(), http.c_str(), nullptr),
                 "cannot start " + program.string());
}

int stop(const analysis::Location& location) {
  fmt::print("{}\n", client::stop_server(location.store) ? "Stopped." : "No server was running.");
  return 0;
}

int token(const analysis::Location& location) {
  fmt::print("{}\n", http_token(location.store));
  return 0;
}

int call(const analysis::Location& location, const std::string& tool, std::string arguments) {
  if (arguments == "-") {
    arguments.clear();
    while (arguments.size() <= limits::request_bytes && read_some(STDIN_FILENO, arguments)) {
    }
    if (arguments.size() > limits::request_bytes) {
      throw std::runtime_error("the arguments are past the limit of 8 MiB");
    }
  }
  json::error_code error;
  json::value parsed = parse_json(arguments, error, {});
  if (error)
    throw std::runtime_error("the arguments are not valid JSON in UTF-8: " + error.message());
  return print_json(client::call_tool(location, tool, std::move(parsed)));
}

int status(const analysis::Location& location, bool as_json) {
  const client::ToolReply reply = client::call_tool(location, "status", nullptr);
  if (as_json || reply.is_refusal) return print_json(reply);
  fmt::print("{}", format_status(reply.json));
  return 0;
}

int tools() {
  fmt::print("{}", tool_reference());
  return 0;
}

}  // namespace dibs::cli
