#pragma once

#include <boost/json/value.hpp>

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "transports/mcp/responses.hpp"

/// Reads MCP requests, for the handshake revisions and the stateless 2026-07-28. The bridge and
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

using Message = std::variant<Response, ToolCall, Cancellation, Subscription>;

/// One line of stdio, or one HTTP body.
struct Payload {
  boost::json::value json;
  bool is_batch = false;
  std::vector<Message> messages;
};

/// Fills `payload`, parsing into the storage of its `json`. Whatever is wrong becomes a `Response`.
void read_payload(std::string_view text, Context& context, Payload& payload);

/// The one revision that has batches.
inline constexpr std::string_view batching_revision = "2025-03-26";

}  // namespace dibs::mcp
