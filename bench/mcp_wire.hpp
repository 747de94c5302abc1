#pragma once

#include "bench/process.hpp"
#include "bench/wire.hpp"

/// The workload as MCP tool calls.
namespace dibs::bench {

/// `arguments` are the members of a JSON object.
std::string tool_call(std::string_view tool, const std::string& arguments);

/// What follows `key`; throws if it is not there. Replies are searched rather than parsed, to leave
/// the processors to the servers.
std::string_view after(std::string_view text, std::string_view key);
/// The same, up to the next quote.
std::string_view first_value(std::string_view reply, std::string_view key);

/// These two do the handshake too.
Wire mcp_over_stdio(const Process& bridge);
Wire mcp_over_http(const Descriptor& socket, std::string_view token);

/// The port in a URL such as `http://127.0.0.1:7400/mcp`.
int port_in(const std::string& url);

/// The `dibs` command beside this program.
std::string dibs_program();

}  // namespace dibs::bench
