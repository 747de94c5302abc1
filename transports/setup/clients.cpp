#include "transports/setup/clients.hpp"

#include <toml++/toml.h>

#include "messages/text.hpp"
#include "transports/setup/blocks.hpp"
#include "transports/setup/json_text.hpp"

namespace dibs::setup {
namespace {

namespace json = boost::json;

constexpr int timeout_seconds = 45;

/// Events, each with the tools that it is wanted for, if it is about tools.
using Events = std::vector<std::pair<std::string, std::string>>;

Share json_share(const char* file, const std::vector<JsonEntry>& entries) {
  return {file, [entries](std::string text) { return add_entries(std::move(text), entries); },
          [entries](std::string text) { return remove_entries(std::move(text), entries); }};
}

JsonEntry server_under(const char* key, bool has_type = true) {
  json::object server;
  if (has_type) server["type"] = "stdio";
  server.insert({{"command", "dibs"}, {"args", json::array{"mcp"}}});
  return {{key, "dibs"}, std::move(server)};
}

json::object hook(int timeout, std::string_view command = hook_command) {
  return {{"type", "command"}, {"command", command}, {"timeout", timeout}};
}

/// Some clients look for a matcher anywhere in a tool's name.
std::string whole(const std::string& tools) {
  return "^(" + tools + ")$";
}

std::vector<JsonEntry> grouped_hooks(const Events& events, int units_per_second = 1) {
  std::vector<JsonEntry> entries;
  for (const auto& [event, tools] : events) {
    json::object group;
    if (!tools.empty()) group["matcher"] = whole(tools);
    // No client waits long at its exit, and Codex refuses to.
    group["hooks"].emplace_array().push_back(
        hook((event == "SessionEnd" ? 3 : timeout_seconds) * units_per_second));
    entries.push_back({{"hooks", event}, std::move(group), true});
  }
  return entries;
}

std::vector<JsonEntry> flat_hooks(const Events& events, std::string_view command) {
  std::vector<JsonEntry> entries;
  for (const auto& [event, tools] : events) {
    json::object item = hook(timeout_seconds, command);
    if (!tools.empty()) item["matcher"] = whole(tools);
    entries.push_back({{"hooks", event}, std::move(item), true});
  }
  return entries;
}

Share instructions(const char* file) {
  static const Block block{"<!-- dibs: begin -->", "<!-- dibs: end -->",
                           "Other agents may be working in this repository, and dibs keeps you out "
                           "of each other's files.\n"
                           "If an edit is denied, do not make it by other means: do as the message "
                           "says. To reserve files for\n"
                           "longer than one turn, use the dibs tool `file_intent_create`. Commit "
                           "only the files that you changed.\n"};
  const auto add = [](std::string text) {
    if (std::ranges::count(text, '\0') > 0) throw std::runtime_error("it is not UTF-8");
    return block.append_to(std::move(text));
  };
  return {file, add, [](std::string text) { return block.remove_from(std::move(text)); }};
}

bool has_codex_server(const std::string& text) try {
  return static_cast<bool>(toml::parse(text)["mcp_servers"]["dibs"]);
} catch (const toml::parse_error& error) {
  throw std::runtime_error("line " + std::to_string(error.source().begin.line) + ": " +
                           std::string{error.description()});
}

Share codex_server() {
  static const Block block{
      "# dibs: begin", "# dibs: end",
      "[mcp_servers.dibs]\ncommand = \"dibs\"\nargs = [\"mcp\"]\nenv_vars = [\"DIBS_STORE\"]\n"};
  const auto add = [](std::string text) {
    if (has_codex_server(text)) return text;
    text = block.append_to(std::move(text));
    if (!has_codex_server(text))
      throw std::runtime_error("its dibs block no longer holds the server");
    return text;
  };
  return {".codex/config.toml", add,
          [](std::string text) { return block.remove_from(std::move(text)); }};
}

Client claude() {
  const std::string tools = "Edit|MultiEdit|Write|NotebookEdit|Bash";
  const Events events{{"PreToolUse", tools + "|mcp__dibs__.*"},
                      {"PostToolUse", tools},
                      {"PostToolUseFailure", "Bash"},
                      {"UserPromptSubmit", ""},
                      {"Stop", ""},
                      {"StopFailure", ""},
                      {"SubagentStop", ""},
                      {"SessionEnd", ""}};
  return {"claude",
          {"claude"},
          ".claude",
          {json_share(".mcp.json", {server_under("mcpServers")}),
           json_share(".claude/settings.json", grouped_hooks(events)), instructions("CLAUDE.md")},
          "Claude Code: start it anew, and approve the dibs server when it asks."};
}

Client codex() {
  const std::string tools = "apply_patch|Bash";
  const Events events{{"PreToolUse", tools + "|mcp__dibs__.*"},
                      {"PostToolUse", tools},
                      {"UserPromptSubmit", ""},
                      {"Stop", ""},
                      {"SubagentStop", ""},
                      {"SessionEnd", ""}};
  return {"codex",
          {"codex"},
          ".codex",
          {codex_server(), json_share(".codex/hooks.json", grouped_hooks(events)),
           instructions("AGENTS.md")},
          "Codex: trust the project, and approve the hooks under /hooks. Until then it skips them "
          "silently."};
}

Client cursor() {
  const std::string tools = "Write|Delete|StrReplace|ApplyPatch|Shell";
  const Events events{
      {"preToolUse", tools + "|MCP:.*"}, {"postToolUse", tools}, {"postToolUseFailure", "Shell"},
      {"beforeSubmitPrompt", ""},        {"stop", ""},           {"sessionEnd", ""}};
  auto hooks = flat_hooks(
      events,
      R"(command -v dibs >/dev/null 2>&1 && exec dibs hook; echo '{"permission":"allow","continue":true}')");
  hooks.insert(hooks.begin(), {.path = {"version"}, .value = 1, .is_needed_by_all = true});
  return {"cursor",
          {"cursor", "cursor-agent"},
          ".cursor",
          {json_share(".cursor/mcp.json", {server_under("mcpServers")}),
           json_share(".cursor/hooks.json", hooks), instructions("AGENTS.md")},
          "Cursor: trust the workspace, and enable the dibs server in its settings."};
}

Client gemini() {
  const std::string tools = "write_file|replace|run_shell_command";
  auto entries = grouped_hooks({{"BeforeTool", tools + "|mcp_dibs_.*"},
                                {"AfterTool", tools},
                                {"BeforeAgent", ""},
                                {"AfterAgent", ""},
                                {"SessionEnd", ""}},
                               1000);
  entries.insert(entries.begin(), server_under("mcpServers", false));
  return {"gemini",
          {"gemini"},
          ".gemini",
          {json_share(".gemini/settings.json", entries), instructions("GEMINI.md")},
          "Gemini CLI: start it anew at the top of the repository, and trust the folder."};
}

Client vscode() {
  const Events events{
      {"PreToolUse", ""}, {"PostToolUse", ""}, {"UserPromptSubmit", ""}, {"Stop", ""}};
  return {"vscode",
          {"code"},
          ".vscode",
          {json_share(".vscode/mcp.json", {server_under("servers")}),
           json_share(".github/hooks/dibs.json", flat_hooks(events, hook_command)),
           instructions("AGENTS.md")},
          "VS Code: trust the workspace and the dibs server."};
}

}  // namespace

std::vector<Client> all_clients() {
  return {claude(), codex(), cursor(), gemini(), vscode()};
}

}  // namespace dibs::setup
