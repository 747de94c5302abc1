#include "transports/mcp/protocol.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "messages/json.hpp"
#include "transports/mcp/methods.hpp"
#include "transports/mcp/resources.hpp"

namespace dibs::mcp {
namespace {

constexpr std::size_t most_in_a_batch = 1000;

/// The id as JSON; empty unless it is a string or an integer.
std::string id_in(const json::value& id) {
  if (id.is_double() && id.get_double() == std::trunc(id.get_double())) {
    return fmt::format("{:.0f}", id.get_double());
  }
  return id.is_string() || id.is_int64() || id.is_uint64() ? json::serialize(id) : "";
}

bool is_handshake_revision(std::string_view revision) {
  return std::ranges::find(handshake_revisions, revision) != handshake_revisions.end();
}

/// One request, and the steps of answering it.
class Request {
 public:
  Request(const json::value& message, std::string id, Context& context)
      : context_(context),
        method_(string_in(member_of(message, "method"))),
        params_(member_of(message, "params")),
        meta_(member_of(params_, "_meta")),
        revision_(member_of(meta_, "io.modelcontextprotocol/protocolVersion")),
        addressee_{std::move(id), is_stateless()} {}

  Message handle() {
    if (auto fault = addressee_.is_stateless ? check_stateless() : std::nullopt) return *fault;
    if (!params_.is_null() && !params_.is_object()) return refuse("params must be an object.");
    if (method_ == "tools/call") return call_tool();
    if (auto list = listing(method_)) {
      return member_of(params_, "cursor").is_null() ? cacheable(std::move(*list))
                                                    : refuse("Unknown cursor.");
    }
    if (method_ == "resources/read") return read_resource();
    if (addressee_.is_stateless && method_ == "subscriptions/listen") return listen();
    if (can_subscribe() && !addressee_.is_stateless &&
        (method_ == "resources/subscribe" || method_ == "resources/unsubscribe"))
      return subscribe();
    if (method_ == "prompts/get") return refuse("Unknown prompt.");
    if (method_ == "server/discover") return discover();
    if (!addressee_.is_stateless && method_ == "initialize") return initialize();
    if (!addressee_.is_stateless && method_ == "ping") return result({});
    return error(addressee_.id, method_not_found,
                 fmt::format("Unknown method {}.", shorten(method_, limits::name_bytes)),
                 addressee_.is_stateless ? not_found : ok);
  }

 private:
  [[nodiscard]] bool is_stateless() const {
    if (!revision_.is_null() || method_ == "server/discover") return true;
    const Headers* headers = context_.headers;
    return method_ != "initialize" && headers != nullptr && headers->protocol_version &&
           !is_handshake_revision(*headers->protocol_version);
  }

  [[nodiscard]] std::optional<Response> check_stateless() const {
    const std::string& id = addressee_.id;
    if (!revision_.is_string() ||
        !member_of(meta_, "io.modelcontextprotocol/clientCapabilities").is_object()) {
      return error(id, invalid_params,
                   "params._meta needs io.modelcontextprotocol/protocolVersion and "
                   "io.modelcontextprotocol/clientCapabilities.",
                   bad_request);
    }
    const Headers* headers = context_.headers;
    const auto mismatch = [&](std::string_view header) {
      return error(id, header_mismatch,
                   fmt::format("The {} header is missing, or differs from the body.", header),
                   bad_request);
    };
    if (headers != nullptr && headers->protocol_version != string_in(revision_)) {
      return mismatch("MCP-Protocol-Version");
    }
    if (string_in(revision_) != stateless_revision) {
      return error(id, unsupported_version, "Unsupported protocol version.", bad_request,
                   {{"supported", supported_revisions()}, {"requested", revision_}});
    }
    if (headers == nullptr) return std::nullopt;
    if (headers->method != method_) return mismatch("Mcp-Method");
    const bool has_uri = method_ == "resources/read";
    if ((has_uri || method_ == "tools/call" || method_ == "prompts/get") &&
        headers->name != string_in(member_of(params_, has_uri ? "uri" : "name"))) {
      return mismatch("Mcp-Name");
    }
    return std::nullopt;
  }

  Message call_tool() {
    const std::string_view name = string_in(member_of(params_, "name"));
    const tools::Tool* tool = tools::find_tool(name);
    if (tool == nullptr || (tool->is_local && context_.headers != nullptr)) {
      return refuse(fmt::format("Unknown tool \"{}\". tools/list or `dibs tools` names them.",
                                shorten(name, limits::name_bytes)));
    }
    return ToolCall{std::move(addressee_), tool, &member_of(params_, "arguments"),
                    id_in(member_of(meta_, "progressToken"))};
  }

  /// Under the handshake revisions HTTP would need a session for it.
  [[nodiscard]] bool can_subscribe() const {
    return addressee_.is_stateless || context_.headers == nullptr;
  }

  Message read_resource() {
    addressee_.resource = string_in(member_of(params_, "uri"));
    auto call = call_for_resource(addressee_.resource);
    if (!call) return no_such_resource();
    const auto arguments = std::make_shared<json::value>(std::move(call->arguments));
    return ToolCall{std::move(addressee_), call->tool, arguments.get(), {}, arguments};
  }

  Message subscribe() {
    const std::string uri{string_in(member_of(params_, "uri"))};
    if (!call_for_resource(uri)) return no_such_resource();
    return Subscription{std::move(addressee_), {uri}, method_ == "resources/unsubscribe"};
  }

  Message listen() {
    const json::value& wanted = member_of(params_, "notifications");
    if (!wanted.is_object()) return refuse("params.notifications must be an object.");
    Subscription subscription{std::move(addressee_)};
    const json::array* uris = member_of(wanted, "resourceSubscriptions").if_array();
    for (std::size_t i = 0; uris != nullptr && i < std::min(uris->size(), limits::inner_list_items);
         ++i) {
      if (call_for_resource(string_in((*uris)[i])))
        subscription.uris.emplace_back(string_in((*uris)[i]));
    }
    return subscription;
  }

  Response initialize() {
    const std::string_view asked = string_in(member_of(params_, "protocolVersion"));
    context_.negotiated = is_handshake_revision(asked) ? asked : handshake_revisions.front();
    json::object members = introduction(can_subscribe());
    members["protocolVersion"] = context_.negotiated;
    members["serverInfo"] = server_info();
    return result(members);
  }

  [[nodiscard]] Response discover() const {
    json::object members = introduction(can_subscribe());
    members["supportedVersions"] = supported_revisions();
    return cacheable(std::move(members));
  }

  [[nodiscard]] Response no_such_resource() const {
    json::object data;
    data["uri"] = member_of(params_, "uri");
    return error(addressee_.id,
                 addressee_.is_stateless ? invalid_params : legacy_resource_not_found,
                 "Unknown resource.", ok, std::move(data));
  }

  [[nodiscard]] Response cacheable(json::object members) const {
    if (addressee_.is_stateless) {
      members["ttlMs"] = 0;
      members["cacheScope"] = "private";
    }
    return result(members);
  }

  [[nodiscard]] Response result(const json::object& members) const {
    return {start_result(addressee_, 0) + json::serialize(members).substr(1) + '}'};
  }

  [[nodiscard]] Response refuse(std::string_view message) const {
    return error(addressee_.id, invalid_params, message, ok);
  }

  Context& context_;
  std::string_view method_;
  const json::value& params_;
  const json::value& meta_;
  const json::value& revision_;
  Addressee addressee_;
};

Message read_message(const json::value& message, Context& context, bool is_batched) {
  std::string id = id_in(member_of(message, "id"));
  const auto has = [&](std::string_view key) { return message.get_object().contains(key); };
  const auto invalid = [&](std::string_view why) {
    return error(id, invalid_request, why, bad_request);
  };
  if (member_of(message, "jsonrpc") != "2.0")
    return invalid(R"(Expected an object with "jsonrpc":"2.0".)");

  const json::value& method = member_of(message, "method");
  if (!has("method") && (has("result") || has("error"))) return Response{{}, accepted};
  if (!method.is_string()) return invalid("method must be a string.");
  if (!has("id")) {
    if (method != "notifications/cancelled") return Response{{}, accepted};
    return Cancellation{id_in(member_of(member_of(message, "params"), "requestId"))};
  }
  if (id.empty()) return invalid("id must be a string or an integer.");
  if (is_batched && (method == "initialize" || method == "subscriptions/listen" ||
                     string_in(method).ends_with("subscribe")))
    return invalid(
        fmt::format("{} cannot be in a batch.", shorten(string_in(method), limits::name_bytes)));
  return Request{message, std::move(id), context}.handle();
}

bool allows_batches(const Context& context) {
  if (context.headers != nullptr && context.headers->protocol_version) {
    return context.headers->protocol_version == batching_revision;
  }
  return context.negotiated.empty() || context.negotiated == batching_revision;
}

}  // namespace

void read_payload(std::string_view text, Context& context, Payload& payload) {
  const auto reject = [&](int code, const std::string& why) {
    payload.messages.emplace_back(error({}, code, why, bad_request));
  };
  json::error_code fault;
  payload.json = parse_json(text, fault, payload.json.storage());
  if (fault == json::error::too_deep) {
    return reject(parse_error,
                  fmt::format("JSON is nested past the limit of {} levels.", limits::json_depth));
  }
  if (fault)
    return reject(parse_error, fmt::format("Not valid JSON in UTF-8: {}.", fault.message()));
  if (!payload.json.is_array()) {
    return payload.messages.push_back(read_message(payload.json, context, false));
  }

  const json::array& batch = payload.json.get_array();
  if (!allows_batches(context))
    return reject(invalid_request, "This protocol version has no batches.");
  if (batch.empty() || batch.size() > most_in_a_batch) {
    return reject(invalid_request, fmt::format("A batch holds 1 to {} messages.", most_in_a_batch));
  }
  payload.is_batch = true;
  for (const json::value& message : batch)
    payload.messages.push_back(read_message(message, context, true));
}

}  // namespace dibs::mcp
