// libFuzzer's entry to all that dibs parses itself. The first byte chooses the parser.

#include "analysis/receipts/receipt.hpp"
#include "messages/invariant.hpp"
#include "messages/json.hpp"
#include "messages/tools/admit.hpp"
#include "rules/paths/pattern.hpp"
#include "rules/paths/sections.hpp"
#include "rules/paths/spelling.hpp"
#include "transports/hooks/payload.hpp"
#include "transports/mcp/protocol.hpp"

namespace dibs::test {
namespace {

std::array<std::string, 2> two_lines(const std::string& text) {
  const std::size_t end = std::min(text.find('\n'), text.size());
  return {text.substr(0, end), text.substr(std::min(end + 1, text.size()))};
}

void patterns(const std::string& text) {
  const auto [one, other] = two_lines(text);
  const auto left = rules::tidy_path(one);
  const auto right = rules::tidy_path(other);
  if (!is_utf8(text) || !left || !right) return;
  for (const std::string& a : rules::keys_of(*left)) {
    const std::string b = rules::keys_of(*right).front();
    INVARIANT(rules::keys_overlap(a, a));
    INVARIANT(rules::keys_overlap(a, b) == rules::keys_overlap(b, a));
  }
}

void sections(const std::string& text) {
  const auto lines = two_lines(text);
  if (!is_utf8(text) || trim(lines[0]).empty() || trim(lines[1]).empty()) return;
  const rules::Sections one{std::span{lines}.first(1)};
  const rules::Sections other{std::span{lines}.last(1)};
  INVARIANT(one.meets(one));
  INVARIANT(one.meets(other) == other.meets(one));
}

void hook_payload(const std::string& text) try {
  hooks::pass_with(hooks::read_payload(text), "note");
} catch (const std::runtime_error&) {
  // The guard denies, and names the cause.
}

void patch(const std::string& text) {
  hook_payload(json::serialize(json::object{{"hook_event_name", "PreToolUse"},
                                            {"tool_name", "apply_patch"},
                                            {"tool_input", json::object{{"command", text}}}}));
}

void arguments(const std::string& text) {
  mcp::Context context;
  mcp::Payload payload;
  mcp::read_payload(text, context, payload);
  for (const mcp::Message& message : payload.messages) {
    const auto* call = std::get_if<mcp::ToolCall>(&message);
    if (call == nullptr) continue;
    const tools::DecodedCall decoded = tools::decode_call(*call->tool, *call->arguments);
    const Problem problem =
        decoded.command ? tools::check_bounds(*decoded.command) : decoded.command.refusal();
    json::error_code malformed;
    parse_json(
        mcp::tool_response(call->addressee, {problem.value_or(Refusal{})}, decoded.warnings).body,
        malformed, {});
    INVARIANT(!malformed);
  }
}

void receipts(const std::string& text) {
  analysis::verify_receipts(text, "");
}

}  // namespace
}  // namespace dibs::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace dibs::test;
  constexpr std::array targets{patterns, sections, hook_payload, patch, arguments, receipts};
  if (size > 0) targets[data[0] % targets.size()]({data + 1, data + size});
  return 0;
}
