#include "transports/hooks/payload.hpp"

#include <boost/url/pct_string_view.hpp>
#include "analysis/git/repository.hpp"
#include "messages/json.hpp"
#include "messages/text.hpp"

namespace dibs::hooks {
namespace {

namespace fs = std::filesystem;
using Names = std::initializer_list<std::string_view>;

bool is_among(std::string_view name, Names names) {
  return std::ranges::count(names, name) > 0;
}

/// The first of these members that is a string and not empty.
std::string text_in(const json::value& object, Names keys) {
  for (const std::string_view key : keys) {
    if (std::string text = string_at(object, key); !text.empty()) return text;
  }
  return {};
}

/// Clients written in JavaScript cut long text in mid-character, and JSON parsers refuse the half.
void mend_lone_surrogates(std::string& text) {
  const auto is_half = [&](std::size_t at, std::string_view third_digits) {
    return at + 6 <= text.size() && text.compare(at, 2, "\\u") == 0 &&
           std::tolower(text[at + 2]) == 'd' &&
           third_digits.find(static_cast<char>(std::tolower(text[at + 3]))) !=
               std::string_view::npos;
  };
  for (std::size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 2)) {
    if (is_half(at, "89ab") && is_half(at + 6, "cdef")) {
      at += 6;
    } else if (is_half(at, "89abcdef")) {
      text.replace(at + 2, 4, "fffd");
    }
  }
}

std::string client_of(const json::object& payload, std::string_view event) {
  if (payload.contains("cursor_version")) return "cursor";
  if (event.starts_with("Before") || event.starts_with("After")) return "gemini";
  if (payload.contains("turn_id")) return "codex";
  return payload.contains("timestamp") ? "vscode" : "claude";
}

void add_patched_paths(std::string_view patch, std::vector<std::string>& paths) {
  while (!patch.empty()) {
    const std::string_view line = trim(take_field(patch, '\n'));
    for (const std::string_view heading :
         {"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "}) {
      if (line.starts_with(heading)) paths.emplace_back(trim(line.substr(heading.size())));
    }
  }
}

void add_named_paths(const json::value& input, std::vector<std::string>& paths) {
  std::string path = text_in(input, {"file_path", "notebook_path", "filePath", "path"});
  if (!path.empty()) paths.push_back(std::move(path));
  for (const std::string_view key : {"replacements", "files"}) {
    const json::value* list = input.is_object() ? input.get_object().if_contains(key) : nullptr;
    if (list == nullptr || !list->is_array()) continue;
    for (const json::value& item : list->get_array())
      item.is_string() ? void(paths.emplace_back(item.get_string())) : add_named_paths(item, paths);
  }
}

/// Fills in the event and its subject. Says whether the guard cares about this tool.
bool read_tool(const std::string& tool, json::value input, bool is_before, Guard& call) {
  if (input.is_string()) {
    json::error_code plain_text;
    json::value held = parse_json(input.get_string(), plain_text, {});
    input = plain_text ? json::object{{"input", input}} : std::move(held);
  }
  const std::string text = text_in(input, {"command", "input", "patch"});
  const bool is_shell = is_among(tool, {"Bash", "Shell", "run_shell_command", "run_in_terminal"});
  // Codex applies a patch itself even when its model sends it as a command, and reports it so.
  if (is_shell && call.client == "codex" && text.find("apply_patch") != std::string::npos &&
      text.find("*** Begin Patch") != std::string::npos)
    return false;
  if (is_among(tool, {"apply_patch", "ApplyPatch"})) {
    add_patched_paths(text, call.paths);
  } else if (is_shell) {
    call.event = is_before ? HookEvent::before_command : HookEvent::after_command;
    call.input = as_utf8(shorten(text, limits::note_bytes));
    return true;
  } else if (is_among(tool, {"Edit", "MultiEdit", "Write", "NotebookEdit", "Delete", "StrReplace",
                             "write_file", "replace", "create_file", "replace_string_in_file",
                             "multi_replace_string_in_file", "insert_edit_into_file",
                             "edit_notebook_file", "editFiles"})) {
    add_named_paths(input, call.paths);
  }
  if (!call.paths.empty()) {
    call.event = is_before ? HookEvent::before_edit : HookEvent::after_edit;
    return true;
  }
  for (const std::string_view prefix : {"mcp__dibs__", "mcp_dibs_", "MCP:"}) {
    if (!is_before || !tool.starts_with(prefix)) continue;
    call.event = HookEvent::before_tool;
    call.tool = tool.substr(prefix.size());
    call.input = json::serialize(input);
    return true;
  }
  return false;
}

bool read_event(const json::object& payload, std::string_view event, Guard& call) {
  const bool is_before = is_among(event, {"PreToolUse", "preToolUse", "BeforeTool"});
  if (is_before || is_among(event, {"PostToolUse", "PostToolUseFailure", "postToolUse",
                                    "postToolUseFailure", "AfterTool"})) {
    call.takes_notes = !is_before || is_among(call.client, {"claude", "vscode"});
    const json::value* input = payload.if_contains("tool_input");
    const json::value* tool = payload.if_contains("tool_name");
    return input != nullptr && tool != nullptr && tool->is_string() &&
           read_tool(std::string{tool->get_string()}, *input, is_before, call);
  }
  if (is_among(event, {"UserPromptSubmit", "beforeSubmitPrompt", "BeforeAgent"})) {
    call.event = HookEvent::prompt;
  } else if (is_among(event, {"Stop", "StopFailure", "stop", "AfterAgent"}) ||
             (event == "SubagentStop" && !call.sub_agent.empty())) {
    call.event = HookEvent::stop;
  } else if (is_among(event, {"SessionEnd", "sessionEnd"})) {
    call.event = HookEvent::exit;
  } else {
    return false;
  }
  return true;
}

fs::path working_directory(const json::value& payload) {
  json::error_code absent;
  const json::value* root = payload.find_pointer("/workspace_roots/0", absent);
  std::string directory = text_in(payload, {"cwd"});
  if (directory.empty() && root != nullptr && root->is_string()) directory = root->get_string();
  return fs::absolute(directory.empty() ? "." : directory);
}

/// An agent may have left its project, or be in a repository nested in it.
fs::path project_directory(std::string_view client, const fs::path& directory) {
  // Three of the clients give it under this name. The others run their hooks in it.
  const char* named = is_among(client, {"claude", "cursor", "gemini"})
                          ? std::getenv("CLAUDE_PROJECT_DIR")
                          : nullptr;
  if (named != nullptr && fs::is_directory(named)) return named;
  std::error_code gone;
  if (fs::current_path(gone).empty()) return directory;
  const fs::path own = analysis::locate(".").worktree;
  const bool is_in_another = fs::is_directory(directory, gone) &&
                             analysis::git_directory(analysis::locate(directory).worktree) &&
                             *directory.lexically_relative(own).begin() == "..";
  return analysis::git_directory(own) && !is_in_another ? own : directory;
}

/// Gemini CLI rewrites a path after its hooks have seen it.
std::string as_gemini_reads(std::string path, const fs::path& directory) {
  if (path.starts_with('@') && !fs::exists(directory / path.substr(0, path.find('/'))))
    path.erase(0, path.find_first_not_of('/', 1));
  const auto escaped = boost::urls::make_pct_string_view(path);
  return escaped ? escaped->decode() : path;
}

}  // namespace

Payload read_payload(std::string text) {
  mend_lone_surrogates(text);
  json::error_code error;
  // Other tools' input and output come along, and are held to none of dibs's limits.
  json::parse_options lenient;
  lenient.max_depth = 2000;
  lenient.allow_invalid_utf8 = true;
  const json::value parsed = json::parse(plain_lines(std::move(text)), error, {}, lenient);
  if (!parsed.is_object())
    throw std::runtime_error("the hook's input is not a JSON object" +
                             (error ? ": " + error.message() : ""));

  Payload payload{.event = text_in(parsed, {"hook_event_name", "hookEventName"})};
  payload.client = client_of(parsed.get_object(), payload.event);
  const fs::path directory = working_directory(parsed);
  payload.project = project_directory(payload.client, directory);

  Guard call{.client = payload.client,
             .conversation = text_in(parsed, {"conversation_id", "session_id", "sessionId"}),
             .sub_agent = text_in(parsed, {"agent_id"}),
             .use_id = text_in(parsed, {"tool_use_id"}),
             .directory = as_utf8(directory.native())};
  if (!read_event(parsed.get_object(), payload.event, call)) return payload;
  for (std::string& path : call.paths) {
    if (payload.client == "gemini") path = as_gemini_reads(std::move(path), directory);
    // It would search the workspace for a file whose path ends so.
    const bool is_a_guess =
        call.event == HookEvent::before_edit && text_in(parsed, {"tool_name"}) == "replace" &&
        fs::path{path}.is_relative() && !text_in(parsed.at("tool_input"), {"old_string"}).empty() &&
        !fs::exists(directory / path);
    if (is_a_guess)
      payload.objection = "there is no file " + printable(path) + ". Give its full path.";
    path = directory / path;
  }
  payload.call = std::move(call);
  return payload;
}

std::string pass_with(const Payload& payload, const std::string& notes) {
  json::object output;
  if (payload.client == "cursor") {
    // Cursor wants an answer to every event, and asks its user as usual after this one.
    if (payload.event == "preToolUse" || payload.event == "PreToolUse")
      output["permission"] = "allow";
    if (payload.event == "beforeSubmitPrompt") output["continue"] = true;
    if (!notes.empty()) output["additional_context"] = notes;
  } else if (notes.empty()) {
    return {};
  } else {
    output["hookSpecificOutput"] =
        json::object{{"hookEventName", payload.event}, {"additionalContext", notes}};
  }
  return json::serialize(output) + '\n';
}

}  // namespace dibs::hooks
