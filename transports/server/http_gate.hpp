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
enum class Endpoint : std::uint8_t { mcp, metrics, about, link };
using Route = std::variant<Endpoint, const tools::Tool*, EarlyResponse>;

/// All but the board's own files and `/healthz` need a token that `is_let_in`.
Route screen(const HttpHeader& request, bool is_public,
             const std::function<bool(std::string_view token)>& is_let_in);

/// It takes as long wherever they differ.
bool is_same_secret(std::string_view given, std::string_view secret);

mcp::Headers mcp_headers(const HttpHeader& request);

}  // namespace dibs::server
