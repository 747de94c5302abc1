#include "transports/server/http_gate.hpp"

#include <openssl/crypto.h>
#include <openssl/evp.h>

#include <boost/asio/ip/address.hpp>
#include <boost/beast/core/string.hpp>
#include <boost/url/parse.hpp>

#include "messages/text.hpp"
#include "transports/board/assets.hpp"

namespace dibs::server {
namespace {

namespace http = boost::beast::http;
using boost::beast::iequals;

bool is_loopback(std::string_view host) {
  boost::system::error_code not_an_address;
  const auto address = boost::asio::ip::make_address(host, not_an_address);
  return not_an_address ? iequals(host, "localhost") : address.is_loopback();
}

bool names_loopback(std::string_view authority) {
  const auto parsed = boost::urls::parse_authority(authority);
  return parsed && !parsed->has_userinfo() && is_loopback(parsed->host_address());
}

bool is_own_origin(std::string_view origin, std::string_view host, bool is_public) {
  const auto scheme_end = origin.find("://");
  if (scheme_end == std::string_view::npos) return false;
  return is_public ? iequals(origin.substr(scheme_end + 3), host)
                   : names_loopback(origin.substr(scheme_end + 3));
}

/// Empty if there is none.
std::string_view token_in(std::string_view authorization) {
  constexpr std::string_view scheme = "Bearer ";
  return iequals(authorization.substr(0, scheme.size()), scheme)
             ? trim(authorization.substr(scheme.size()))
             : "";
}

bool is_media_type(std::string_view value, std::string_view type) {
  return iequals(trim(value.substr(0, value.find(';'))), type);
}

bool accepts_json(std::string_view accept) {
  for (;; accept.remove_prefix(accept.find(',') + 1)) {
    const std::string_view range = accept.substr(0, accept.find(','));
    for (const std::string_view type : {"application/json", "*/*", "application/*"}) {
      if (is_media_type(range, type)) return true;
    }
    if (range.size() == accept.size()) return false;
  }
}

/// A value that a header cannot hold comes as `=?base64?…?=`.
std::optional<std::string> decoded(std::optional<std::string> value) {
  constexpr std::string_view prefix = "=?base64?";
  constexpr std::string_view suffix = "?=";
  if (!value || !value->starts_with(prefix) || !value->ends_with(suffix)) return value;
  const std::string base64 =
      value->substr(prefix.size(), value->size() - prefix.size() - suffix.size());
  std::string bytes(base64.size(), '\0');
  const int size = EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                                   reinterpret_cast<const unsigned char*>(base64.data()),
                                   static_cast<int>(base64.size()));
  const auto padding = std::ranges::count(base64, '=');
  return size < padding ? std::nullopt : std::optional{bytes.substr(0, size - padding)};
}

}  // namespace

bool is_same_secret(std::string_view given, std::string_view secret) {
  return given.size() == secret.size() &&
         CRYPTO_memcmp(given.data(), secret.data(), secret.size()) == 0;
}

Route screen(const HttpHeader& request, bool is_public,
             const std::function<bool(std::string_view)>& is_let_in) {
  // These two keep a web page from reaching the server, by DNS rebinding or otherwise.
  if (!is_public && !names_loopback(request[http::field::host])) {
    return EarlyResponse{http::status::forbidden, "Host must name this machine's loopback."};
  }
  if (const auto origin = request.find(http::field::origin);
      origin != request.end() &&
      !is_own_origin(origin->value(), request[http::field::host], is_public)) {
    return EarlyResponse{http::status::forbidden, "This Origin is not allowed."};
  }

  const std::string_view target = request.target();
  const std::string_view path = target.substr(0, target.find('?'));
  if (path == "/healthz") return EarlyResponse{http::status::ok, "ok"};
  if (const board::Asset* asset =
          request.method() == http::verb::post ? nullptr : board::find_asset(path)) {
    return EarlyResponse{http::status::ok, asset->content, asset->content_type};
  }
  if (!is_let_in(token_in(request[http::field::authorization]))) {
    return EarlyResponse{
        http::status::unauthorized,
        is_public ? "Send the header Authorization: Bearer TOKEN. `dibs token create` makes one."
                  : "Send the header Authorization: Bearer TOKEN. `dibs token` prints it."};
  }
  if (path == "/link" && iequals(request[http::field::upgrade], "dibs")) return Endpoint::link;
  if (path == "/metrics") return Endpoint::metrics;
  constexpr std::string_view api = "/api/";
  const tools::Tool* tool =
      path.starts_with(api) ? tools::find_tool(path.substr(api.size())) : nullptr;
  if (path != "/mcp" && path != "/mcp/" && path != "/api/about" &&
      (tool == nullptr || tool->is_local)) {
    return EarlyResponse{http::status::not_found, "MCP is served at /mcp."};
  }
  if (request.method() != http::verb::post) {
    return EarlyResponse{http::status::method_not_allowed, "Send each message as a POST."};
  }
  if (const auto accept = request[http::field::accept]; !accept.empty() && !accepts_json(accept)) {
    return EarlyResponse{http::status::not_acceptable, "Accept must allow application/json."};
  }
  if (!is_media_type(request[http::field::content_type], "application/json")) {
    return EarlyResponse{http::status::unsupported_media_type,
                         "Content-Type must be application/json."};
  }
  if (tool != nullptr) return tool;
  return path.starts_with(api) ? Endpoint::about : Endpoint::mcp;
}

mcp::Headers mcp_headers(const HttpHeader& request) {
  const auto value_of = [&](std::string_view name) -> std::optional<std::string> {
    const auto field = request.find(name);
    if (field == request.end()) return std::nullopt;
    return std::string{trim(field->value())};
  };
  return {value_of("MCP-Protocol-Version"), value_of("Mcp-Method"), decoded(value_of("Mcp-Name"))};
}

}  // namespace dibs::server
