#include "bench/mcp_wire.hpp"

#include <fmt/compile.h>

namespace dibs::bench {
namespace {

constexpr std::string_view initialize =
    R"({"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18",)"
    R"("capabilities":{},"clientInfo":{"name":"bench","version":"1"}}})";
constexpr std::string_view initialized =
    R"({"jsonrpc":"2.0","method":"notifications/initialized"})";

std::string request_of(const Agent& agent) {
  const auto& [a, b, c] = agent.files;
  if (agent.step == Agent::Step::claim) {
    return tool_call(
        "file_intent_create",
        fmt::format(
            FMT_COMPILE(R"("files":[{{"filePath":"{}"}},{{"filePath":"{}"}},{{"filePath":"{}"}}],)"
                        R"("description":"Benchmark edit","claimedBy":"{}")"),
            a, b, c, agent.name));
  }
  if (agent.step == Agent::Step::wait) {
    return tool_call("file_intent_wait", fmt::format(FMT_COMPILE(R"("id":"{}")"), agent.intent));
  }
  return tool_call("file_intent_complete", fmt::format(FMT_COMPILE(R"("id":"{}","closedBy":"{}")"),
                                                       agent.intent, agent.name));
}

Agent::Verdict judge(const std::string& response, Agent& agent) {
  const std::string_view reply = after(response, "structuredContent");
  agent.intent = first_value(reply, R"("id":")");
  const bool is_queued = first_value(reply, R"("status":")") == "queued";
  return is_queued ? Agent::Verdict::queued : Agent::Verdict::succeeded;
}

}  // namespace

std::string tool_call(std::string_view tool, const std::string& arguments) {
  static std::uint64_t last_id = 0;
  return fmt::format(
      FMT_COMPILE(
          R"({{"jsonrpc":"2.0","id":{},"method":"tools/call","params":{{"name":"{}","arguments":{{{}}}}}}})"),
      ++last_id, tool, arguments);
}

std::string_view after(std::string_view text, std::string_view key) {
  const auto* start =
      static_cast<const char*>(::memmem(text.data(), text.size(), key.data(), key.size()));
  if (start == nullptr) throw std::runtime_error(fmt::format("unexpected reply: {}", text));
  return text.substr(start - text.data() + key.size());
}

std::string_view first_value(std::string_view reply, std::string_view key) {
  const std::string_view rest = after(reply, key);
  return rest.substr(0, rest.find('"'));
}

Wire mcp_over_stdio(const Process& bridge) {
  const auto frame = [](std::string_view message) { return fmt::format("{}\n", message); };
  Wire wire{bridge.output(),
            bridge.input(),
            [frame](const Agent& agent) { return frame(request_of(agent)); },
            take_line,
            judge,
            frame};
  wire.exchange(fmt::format("{}\n{}\n", initialize, initialized));
  return wire;
}

Wire mcp_over_http(const Descriptor& socket, std::string_view token) {
  std::string headers = fmt::format("Authorization: Bearer {}\r\n", token);
  std::string session;
  Wire wire{socket.get(),
            socket.get(),
            {},
            [&](std::string& bytes) { return take_http_response(bytes, &session); },
            judge};
  wire.exchange(http_post("/mcp", headers, initialize));
  headers += "MCP-Protocol-Version: 2025-06-18\r\n";
  if (!session.empty()) headers += fmt::format("Mcp-Session-Id: {}\r\n", session);

  wire.frame = [headers](std::string_view message) { return http_post("/mcp", headers, message); };
  wire.request = [frame = wire.frame](const Agent& agent) { return frame(request_of(agent)); };
  wire.take_response = [](std::string& bytes) { return take_http_response(bytes); };
  wire.exchange(wire.frame(initialized));
  return wire;
}

int port_in(const std::string& url) {
  return std::stoi(url.substr(url.rfind(':') + 1));
}

std::string dibs_program() {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename("dibs");
}

}  // namespace dibs::bench
