#include "transports/setup/doctor.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include "analysis/git/git.hpp"
#include "messages/json.hpp"
#include "messages/text.hpp"
#include "persistence/files.hpp"
#include "transports/client/link.hpp"
#include "transports/client/remote_settings.hpp"
#include "transports/hooks/hook.hpp"
#include "transports/setup/commit_hook.hpp"
#include "transports/setup/json_text.hpp"
#include "transports/token.hpp"
#include "transports/version.hpp"

namespace dibs::setup {
namespace {

namespace fs = std::filesystem;

/// A link's check returns what it found, or throws with how to mend it.
using Check = std::function<std::string()>;

void require(bool holds, const std::string& remedy) {
  if (!holds) throw std::runtime_error(remedy);
}

std::string check_program() {
  const auto program = find_program("dibs");
  require(program.has_value(),
          "it is not on PATH, so hooks do nothing. Install it, or add its directory to PATH.");
  const std::unique_ptr<FILE, int (*)(FILE*)> output{::popen("dibs --version 2>&1", "r"), ::pclose};
  const std::string found{trim(output ? read_to_end(::fileno(output.get())) : "")};
  std::string path = program.value_or("").string();
  require(found == "dibs " + std::string{version},
          fmt::format("{} is {}, and this is dibs {}. Put this one first on PATH.", path, found,
                      version));
  return path;
}

/// Whether dibs has some share in the client's own settings.
bool is_set_up(const Client& client, const fs::path& top) {
  return std::any_of(client.shares.begin(), client.shares.end() - 1, [&](const Share& share) {
    return read_file(top / share.file).value_or("").find("dibs") != std::string::npos;
  });
}

std::string check_client(const Client& client, const fs::path& top) {
  for (const Share& share : client.shares) {
    const std::string text = read_file(top / share.file).value_or("");
    std::string complete;
    try {
      complete = share.add(text);
    } catch (const std::exception& error) {
      require(false, fmt::format("{}: {}. Mend it, then run `dibs init --client {}`.",
                                 share.file.string(), error.what(), client.name));
    }
    require(complete == text,
            fmt::format("{} lacks some of dibs's settings. Run `dibs init --client {}`.",
                        share.file.string(), client.name));
    const std::string command = share.file.extension() == ".json" ? server_command(text) : "";
    require(!command.starts_with('/') || ::access(command.c_str(), X_OK) == 0,
            fmt::format("{} starts dibs as {}, which is no program. Change that to dibs.",
                        share.file.string(), command));
  }
  for (const char* file : {"settings.json", "settings.local.json"}) {
    const fs::path settings = fs::path{client.directory} / file;
    require(client.name != "claude" ||
                !is_set(read_file(top / settings).value_or(""), "disableAllHooks"),
            settings.string() + " sets disableAllHooks. Take that out.");
  }
  return fmt::format("set up. {}", client.first_step);
}

std::string check_commit_guard(const fs::path& top) {
  const Share share = commit_hook(top);
  const std::string script = read_file(share.file).value_or("");
  require(share.add(script) == script,
          share.file.string() +
              " does not call dibs. Run `dibs init`, which adds the lines or prints them.");
  require(::access(share.file.c_str(), X_OK) == 0,
          share.file.string() + " is not executable. Run chmod +x on it.");
  return share.file;
}

std::string check_server(const analysis::Location& location) {
  try {
    client::ask(location, "status", nullptr);
  } catch (const std::exception& error) {
    require(false, fmt::format("{}. Mend that; {} may say more.", error.what(),
                               (location.store / "server.log").string()));
  }
  if (const auto remote = client::remote_server(location.store)) return remote->url + " answers";
  return fmt::format("dibs {} serves {}", serving_version(location.store), location.store.string());
}

/// Has two made-up agents ask to edit one file, just as a client would.
std::string check_edit_guard(const analysis::Location& location) {
  require(!hooks::is_guard_off(), "DIBS_GUARD is off. Unset it.");
  ::setenv("DIBS_STORE", location.store.c_str(), 1);
  ::setenv("CLAUDE_PROJECT_DIR", location.worktree.c_str(), 1);
  ::setenv("DIBS_AGENT", "dibs-doctor", 1);
  // The guard lets an ignored file pass, and some repositories ignore all that they do not list.
  std::string file = "dibs-doctor";
  if (!analysis::run_git(location.worktree, {{"check-ignore", file}, {}, 1}).empty()) {
    for (const std::string& tracked :
         analysis::list_from_git(location.worktree, {{"ls-files", "-z"}}))
      file = tracked;
  }
  const auto fire = [&, run = random_number()](int agent, const char* event) {
    FILE* hook = ::popen(fmt::format("({}) >/dev/null 2>&1", hook_command).c_str(), "w");
    require(hook != nullptr, "sh cannot be started.");
    const json::object payload{{"hook_event_name", event},
                               {"session_id", fmt::format("doctor-{}-{}", run, agent)},
                               {"cwd", location.worktree.native()},
                               {"tool_name", "Write"},
                               {"tool_input", json::object{{"file_path", file}}}};
    write_all(::fileno(hook), json::serialize(payload));
    const int status = ::pclose(hook);
    return WEXITSTATUS(status);
  };
  fire(1, "PreToolUse");
  const int second = fire(2, "PreToolUse");
  for (const int agent : {1, 2}) fire(agent, "Stop");
  // The trial is no part of the repository's history.
  const json::value newest =
      client::ask(location, "file_intent_list",
                  json::object{{"filePathContains", file}, {"claimedBy", "dibs-doctor"}});
  for (const json::value& intent : newest.at("intents").as_array())
    client::call_tool(location, "file_intent_delete", json::object{{"id", intent.at("id")}});
  require(second == hooks::denied,
          "a second agent's edit of a held file was let through. Mend the links above.");
  return "it denied a second agent's edit";
}

}  // namespace

std::optional<fs::path> find_program(const std::string& name) {
  const char* path = std::getenv("PATH");
  for (std::string_view rest = path == nullptr ? "" : path; !rest.empty();) {
    const fs::path program = fs::path{take_field(rest, ':')} / name;
    if (::access(program.c_str(), X_OK) == 0 && !fs::is_directory(program)) return program;
  }
  return std::nullopt;
}

bool examine(const analysis::Location& location) {
  const fs::path& top = location.worktree;
  bool is_sound = true;
  const auto link = [&](std::string_view name, const Check& check) {
    try {
      fmt::print("ok      {}: {}\n", name, printable(check()));
      return true;
    } catch (const std::exception& error) {
      fmt::print("BROKEN  {}: {}\n", name, printable(error.what()));
      return is_sound = false;
    }
  };
  link("dibs", check_program);
  const bool is_in_git = link("repository", [&] {
    require(analysis::git_directory(top).has_value(),
            top.string() + " is not in a git repository. Run git init.");
    return top.string() + ", with " + std::string{trim(analysis::run_git(top, {{"--version"}}))};
  });
  if (!is_in_git) return false;
  std::vector<Client> clients = all_clients();
  std::erase_if(clients, [&](const Client& client) { return !is_set_up(client, top); });
  for (const Client& client : clients) link(client.name, [&] { return check_client(client, top); });
  if (clients.empty())
    link("clients", []() -> std::string {
      throw std::runtime_error("none is set up in this worktree. Run `dibs init`.");
    });
  link("commit guard", [&] { return check_commit_guard(top); });
  if (link("server", [&] { return check_server(location); }))
    link("edit guard", [&] { return check_edit_guard(location); });
  return is_sound;
}

}  // namespace dibs::setup
