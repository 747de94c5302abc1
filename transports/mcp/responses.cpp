#include "transports/mcp/responses.hpp"

#include <fmt/core.h>

#include "messages/json.hpp"
#include "messages/json_writer.hpp"
#include "transports/mcp/methods.hpp"

namespace dibs::mcp {
namespace {

std::string notification_for(const Subscription& subscription, std::string_view method,
                             std::string_view key, const json::value& value) {
  json::object params;
  params[key] = value;
  if (subscription.addressee.is_stateless)
    params["_meta"].emplace_object()["io.modelcontextprotocol/subscriptionId"] =
        json::parse(subscription.addressee.id);
  return json::serialize(json::object{{"jsonrpc", "2.0"}, {"method", method}, {"params", params}});
}

}  // namespace

Response error(std::string_view id, int code, std::string_view message, unsigned http_status,
               json::object data) {
  json::object fault{{"code", code}, {"message", message}};
  if (!data.empty()) fault["data"] = std::move(data);
  return {fmt::format(R"({{"jsonrpc":"2.0",{}{}{}"error":{}}})", id.empty() ? "" : R"("id":)", id,
                      id.empty() ? "" : ",", json::serialize(fault)),
          http_status};
}

std::string start_result(const Addressee& addressee, std::size_t room) {
  static const std::string stateless_members =
      R"("resultType":"complete","_meta":{"io.modelcontextprotocol/serverInfo":)" +
      json::serialize(server_info()) + "},";
  std::string body;
  body.reserve(room + 256);
  body.append(R"({"jsonrpc":"2.0","id":)").append(addressee.id).append(R"(,"result":{)");
  if (addressee.is_stateless) body += stateless_members;
  return body;
}

Response join_responses(std::span<Response> responses, bool is_batch) {
  if (!is_batch) {
    Response& only = responses.front();
    return only.body.empty() ? Response{{}, accepted} : std::move(only);
  }
  std::string body;
  for (const Response& response : responses) {
    if (!response.body.empty()) body.append(body.empty() ? "[" : ",").append(response.body);
  }
  return body.empty() ? Response{{}, accepted} : Response{body + ']'};
}

Response tool_response(const Addressee& addressee, const Outcome& outcome,
                       const std::vector<std::string>& warnings) {
  // The reply is serialised once, and goes out both as text and as structure.
  const std::string reply = tools::reply_json(outcome, warnings);
  std::string body = start_result(addressee, reply.size() * 5 / 2);
  if (!addressee.resource.empty()) {
    if (const auto* refusal = std::get_if<Refusal>(&outcome.reply))
      return failure(addressee, *refusal);
    if (addressee.is_stateless) body += R"("ttlMs":0,"cacheScope":"private",)";
    return {body + R"("contents":[)" +
            json::serialize(json::object{
                {"uri", addressee.resource}, {"mimeType", "application/json"}, {"text", reply}}) +
            "]}}"};
  }
  body += R"("content":[{"type":"text","text":)";
  JsonWriter{body}.write_string(reply);
  body.append(R"(}],"structuredContent":)").append(reply);
  if (std::holds_alternative<Refusal>(outcome.reply)) body += R"(,"isError":true)";
  body += "}}";
  return {std::move(body)};
}

Response failure(const Addressee& addressee, const Refusal& refusal) {
  return error(addressee.id, refusal.field ? invalid_params : internal_error, refusal.message, ok);
}

std::string progress_notification(std::string_view token, std::size_t done, std::size_t all) {
  return fmt::format(
      R"({{"jsonrpc":"2.0","method":"notifications/progress","params":{{"progressToken":{},)"
      R"("progress":{},"total":{},"message":"Working"}}}})",
      token, done, all);
}

std::string acknowledgement(const Subscription& subscription) {
  if (!subscription.addressee.is_stateless) return start_result(subscription.addressee, 0) + "}}";
  json::object honoured;
  if (!subscription.uris.empty())
    honoured["resourceSubscriptions"] = json::value_from(subscription.uris);
  return notification_for(subscription, "notifications/subscriptions/acknowledged", "notifications",
                          honoured);
}

std::string update_notification(const Subscription& subscription, std::string_view uri) {
  return notification_for(subscription, "notifications/resources/updated", "uri",
                          json::string{uri});
}

Response too_large() {
  return error(
      {}, invalid_request,
      fmt::format("The request is past the limit of {} bytes (8 MiB).", limits::request_bytes),
      content_too_large);
}

}  // namespace dibs::mcp
