#pragma once

#include <boost/json/value.hpp>

#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "messages/tools/catalog.hpp"

/// MCP as pure functions, for the handshake revisions and the stateless 2026-07-28. The bridge and
/// the server share them: all but a tool call is answered without the engine.
namespace dibs::mcp {

/// What HTTP says of a message besides its body.
struct Headers {
  std::optional<std::string> protocol_version;
  std::optional<std::string> method;
  /// Decoded, if it came as Base64.
  std::optional<std::string> name;
};

struct Context {
  /// Null on stdio.
  const Headers* headers = nullptr;
  /// What `initialize` agreed on; empty before that, and on HTTP.
  std::string negotiated;
};

struct Response {
  /// Empty when nothing is to be sent.
  std::string body;
  unsigned http_status = 200;
};

/// What it takes to answer a request.
struct Addressee {
  /// The request's id, as JSON.
  std::string id;
  bool is_stateless = false;
  /// Set if the request reads this resource, whose content is a tool's reply.
  std::string resource;
};

struct ToolCall {
  Addressee addressee;
  const tools::Tool* tool = nullptr;
  /// Points into the payload, or to `own_arguments`.
  const boost::json::value* arguments = nullptr;
  /// As JSON; empty if the client wants no progress.
  std::string progress_token;
  std::shared_ptr<const boost::json::value> own_arguments;
};

struct Cancellation {
  /// The id of the request to stop, as JSON.
  std::string id;
};

/// It stays unanswered for as long as it lasts, so that a bridge sends it to each new server.
struct Subscription {
  Addressee addressee;
  std::vector<std::string> uris;
  /// It is `resources/unsubscribe`.
  bool is_withdrawal = false;
};

using Message = std::variant<Response, ToolCall, Cancellation, Subscription>;

/// One line of stdio, or one HTTP body.
struct Payload {
  boost::json::value json;
  bool is_batch = false;
  std::vector<Message> messages;
};

/// Fills `payload`, parsing into the storage of its `json`. Whatever is wrong becomes a `Response`.
void read_payload(std::string_view text, Context& context, Payload& payload);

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

/// The one revision that has batches.
inline constexpr std::string_view batching_revision = "2025-03-26";

}  // namespace dibs::mcp
