#pragma once

#include "bench/process.hpp"
#include "bench/wire.hpp"

/// The workload as MCP tool calls. Each function does the handshake too.
namespace dibs::bench {

Wire mcp_over_stdio(const Process& bridge);
Wire mcp_over_http(const Descriptor& socket, std::string_view token);

/// The port in a URL such as `http://127.0.0.1:7400/mcp`.
int port_in(const std::string& url);

/// The `dibs` command beside this program.
std::string dibs_program();

}  // namespace dibs::bench
