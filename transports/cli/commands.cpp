#include "transports/cli/commands.hpp"

#include <fmt/core.h>

#include <fcntl.h>
#include "messages/json.hpp"
#include "transports/cli/reference.hpp"
#include "transports/cli/render.hpp"
#include "transports/cli/status.hpp"
#include "transports/client/launch.hpp"
#include "transports/client/link.hpp"
#include "transports/client/remote_settings.hpp"
#include "transports/frames.hpp"
#include "transports/token.hpp"

namespace dibs::cli {
namespace {

json::value parse_arguments(std::string_view text) {
  json::error_code error;
  json::value parsed = parse_json(text, error, {});
  if (error)
    throw std::runtime_error("the arguments are not valid JSON in UTF-8: " + error.message());
  return parsed;
}

int print_reply(const client::ToolReply& reply) {
  fmt::print("{}\n", printable(reply.text));
  return reply.is_refusal ? 1 : 0;
}

}  // namespace

void print_json(const json::value& value) {
  fmt::print("{}\n", printable(json::serialize(value)));
}

json::value read_json_file(const std::string& file) {
  const Descriptor in{checked(file == "-" ? ::dup(STDIN_FILENO) : ::open(file.c_str(), O_RDONLY),
                              "cannot read " + file)};
  std::string text;
  while (read_some(in.get(), text)) {
    if (text.size() > limits::request_bytes)
      throw std::runtime_error("the arguments are past the limit of 8 MiB");
  }
  return parse_arguments(text);
}

std::string path_from_top(const std::string& path, const std::filesystem::path& directory,
                          const analysis::Location& location) {
  if (trim(path).empty()) throw std::runtime_error("a path is empty");
  return std::filesystem::relative(directory, location.worktree) / path;
}

int call_and_show(const analysis::Location& location, std::string_view tool, json::value arguments,
                  bool as_json) {
  const client::ToolReply reply = client::call_tool(location, tool, std::move(arguments));
  if (!as_json && reply.is_refusal) throw client::Refused{reply.json};
  as_json ? void(print_reply(reply)) : fmt::print("{}", render(reply.json.as_object()));
  const std::string status = cell_of(reply.json, "status");
  return reply.is_refusal || status == "violated" || status == "unverified" ? 1 : 0;
}

int stop(const analysis::Location& location) {
  if (client::remote_server(location.store) && !frames::connect(location.store))
    throw std::runtime_error("a server can be stopped only on its own machine");
  fmt::print("{}\n", client::stop_server(location.store) ? "Stopped." : "No server was running.");
  return 0;
}

int token(const analysis::Location& location) {
  if (client::remote_server(location.store))
    throw std::runtime_error("tokens are managed on the server's machine");
  fmt::print("{}\n", http_token(location.store));
  return 0;
}

int call(const analysis::Location& location, const std::string& tool,
         const std::string& arguments) {
  return print_reply(client::call_tool(
      location, tool, arguments == "-" ? read_json_file(arguments) : parse_arguments(arguments)));
}

int status(const analysis::Location& location, bool as_json) {
  client::ToolReply reply = client::call_tool(location, "status", nullptr);
  if (reply.is_refusal) return print_reply(reply);
  reply.json.as_object()["plans"] =
      client::ask(location, "actionPlan_getAll",
                  json::object{{"status", "in-progress"}, {"limit", limits::page_items}})
          .at("plans");
  as_json ? print_json(reply.json) : fmt::print("{}", format_status(reply.json));
  return 0;
}

int tools() {
  fmt::print("{}", tool_reference());
  return 0;
}

}  // namespace dibs::cli
