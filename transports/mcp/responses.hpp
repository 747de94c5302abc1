#pragma once

#include <boost/json/object.hpp>

#include <span>

#include "messages/tools/catalog.hpp"

/// All that a server says in MCP.
namespace dibs::mcp {

enum ErrorCode : int {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  internal_error = -32603,
  legacy_resource_not_found = -32002,
  header_mismatch = -32020,
  unsupported_version = -32022,
};

inline constexpr unsigned ok = 200;
inline constexpr unsigned accepted = 202;
inline constexpr unsigned bad_request = 400;
inline constexpr unsigned not_found = 404;
inline constexpr unsigned content_too_large = 413;

struct Response {
  /// Empty when nothing is to be sent.
  std::string body;
  unsigned http_status = ok;
};

/// What it takes to answer a request.
struct Addressee {
  /// The request's id, as JSON.
  std::string id;
  bool is_stateless = false;
  /// Set if the request reads this resource, whose content is a tool's reply.
  std::string resource;
};

/// It stays unanswered for as long as it lasts, so that a bridge sends it to each new server.
struct Subscription {
  Addressee addressee;
  std::vector<std::string> uris;
  /// It is `resources/unsubscribe`.
  bool is_withdrawal = false;
};

/// `id` is JSON, or empty if the request's is not known.
Response error(std::string_view id, int code, std::string_view message, unsigned http_status,
               boost::json::object data = {});

/// A response up to the first member that is particular to its result.
std::string start_result(const Addressee& addressee, std::size_t room);

/// The one response to a payload, from those to its messages.
Response join_responses(std::span<Response> responses, bool is_batch);

Response tool_response(const Addressee& addressee, const Outcome& outcome,
                       const std::vector<std::string>& warnings);

/// For a request that has no way to carry a refusal.
Response failure(const Addressee& addressee, const Refusal& refusal);

std::string progress_notification(std::string_view token, std::size_t done, std::size_t all);

/// A response for the handshake revisions, which the bridge gives; else a notification.
std::string acknowledgement(const Subscription& subscription);
std::string update_notification(const Subscription& subscription, std::string_view uri);

/// For a message past the size limit, which is not read.
Response too_large();

}  // namespace dibs::mcp
