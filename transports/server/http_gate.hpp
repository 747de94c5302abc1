#pragma once

#include <boost/beast/http/message.hpp>

#include <optional>
#include <string>

#include "transports/mcp/protocol.hpp"

namespace dibs::server {

using HttpHeader = boost::beast::http::request_header<>;

/// A response that a request's header alone decides.
struct EarlyResponse {
  boost::beast::http::status status;
  std::string_view text;
};

/// Lets through only an MCP message from this machine that bears the token.
std::optional<EarlyResponse> screen(const HttpHeader& request, std::string_view token);

mcp::Headers mcp_headers(const HttpHeader& request);

/// Whether `host`, a name or an address without port, is this machine's loopback.
bool is_loopback(std::string_view host);

}  // namespace dibs::server
