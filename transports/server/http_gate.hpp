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
  /// Set for a file of the board. All else is a line of plain text.
  std::string_view content_type;
};

/// Where a request that is let in goes. A tool stands for `/api/` and its name.
enum class Endpoint : std::uint8_t { mcp, metrics, about };
using Route = std::variant<Endpoint, const tools::Tool*, EarlyResponse>;

/// Lets through only a request from this machine. All but the board's own files and `/healthz` need
/// the token.
Route screen(const HttpHeader& request, std::string_view token);

mcp::Headers mcp_headers(const HttpHeader& request);

/// Whether `host`, a name or an address without port, is this machine's loopback.
bool is_loopback(std::string_view host);

}  // namespace dibs::server
