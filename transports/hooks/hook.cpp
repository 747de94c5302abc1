#include "transports/hooks/hook.hpp"

#include <fmt/format.h>

#include <span>
#include "analysis/git/git.hpp"
#include "messages/json.hpp"
#include "persistence/files.hpp"
#include "rules/sorted_set.hpp"
#include "transports/client/link.hpp"
#include "transports/hooks/payload.hpp"

namespace dibs::hooks {
namespace {

namespace fs = std::filesystem;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return std::string{trim(value == nullptr ? "" : value)};
}

Ruling ask(const analysis::Location& location, const Guard& call) {
  const json::value reply = client::ask(location, "guard",
                                        json::object{{"event", name_of(call.event)},
                                                     {"client", call.client},
                                                     {"conversation", call.conversation},
                                                     {"subAgent", call.sub_agent},
                                                     {"agent", variable("DIBS_AGENT")},
                                                     {"useId", call.use_id},
                                                     {"directory", call.directory},
                                                     {"paths", json::value_from(call.paths)},
                                                     {"tool", call.tool},
                                                     {"input", call.input},
                                                     {"takesNotes", call.takes_notes}});
  Ruling ruling{.notes = json::value_to<std::vector<std::string>>(reply.at("notes"))};
  if (const json::value* denial = reply.as_object().if_contains("denial"))
    ruling.denial = json::value_to<std::string>(*denial);
  return ruling;
}

std::string no_answer(const std::exception& error) {
  return fmt::format(
      "the guard got no answer, so it cannot tell whether this is safe: {}\nTell the user. `dibs "
      "doctor` says how to mend it, and DIBS_GUARD=off turns the guard off.",
      printable(error.what()));
}

Ruling rule_on(const Payload& payload, const fs::path& store) {
  if (!payload.call || is_guard_off()) return {};
  try {
    if (payload.call->conversation.empty())
      throw std::runtime_error("the hook's input names no session");
    const analysis::Location location = analysis::locate(payload.project, store);
    const bool is_a_repository =
        fs::exists(location.store) || analysis::git_directory(location.worktree);
    return is_a_repository ? ask(location, *payload.call) : Ruling{};
  } catch (const std::exception& error) {
    // On any other event a denial would erase a prompt, or keep the agent from stopping.
    return payload.call->event == HookEvent::before_edit ? Ruling{no_answer(error)} : Ruling{};
  }
}

/// Those that the commit changes, less what a merge brings in.
std::vector<std::string> committed_files(const fs::path& top) {
  const auto changed = [&](const std::string& what) {
    auto paths = analysis::list_from_git(top, {.arguments = {"diff", "--name-only", "--no-renames",
                                                             "--no-relative", "-z", what, "--"},
                                               .highest_good_status = what == "--cached" ? 0 : 128,
                                               .keeps_git_variables = true});
    make_set(paths);
    return paths;
  };
  std::vector<std::string> paths = changed("--cached");
  const std::string heads =
      read_file(analysis::git_directory(top).value_or(top) / "MERGE_HEAD").value_or("");
  for (std::string_view rest = heads; !rest.empty();) {
    const std::vector<std::string> merged =
        changed("HEAD..." + std::string{analysis::take_field(rest, '\n')});
    std::erase_if(
        paths, [&](const std::string& path) { return std::ranges::binary_search(merged, path); });
  }
  std::ranges::transform(paths, paths.begin(), as_utf8);
  return paths;
}

int deny(const Ruling& ruling, int status) {
  fmt::print(stderr, "dibs: {}\n", ruling.denial.value_or(""));
  for (const std::string& note : ruling.notes) fmt::print(stderr, "{}\n", note);
  return status;
}

}  // namespace

bool is_guard_off() {
  return fold(variable("DIBS_GUARD")) == "off";
}

int guard_agent(const fs::path& store) try {
  const Payload payload = read_payload(read_to_end(STDIN_FILENO));
  const Ruling ruling = rule_on(payload, store);
  if (ruling.denial) return deny(ruling, denied);
  fmt::print("{}",
             pass_with(payload, ruling.notes.empty()
                                    ? ""
                                    : fmt::format("dibs: {}", fmt::join(ruling.notes, "\n"))));
  return 0;
} catch (const std::exception& error) {
  return is_guard_off() ? 0 : deny({no_answer(error)}, denied);
}

int guard_commit(const fs::path& directory, const fs::path& store) try {
  const analysis::Location location = analysis::locate(directory, store);
  if (is_guard_off() || !fs::exists(location.store / "db")) return 0;
  const std::vector<std::string> paths = committed_files(location.worktree);
  // Within one call's size, however long the paths are.
  constexpr std::size_t paths_per_call = 1000;
  for (std::size_t first = 0; first < paths.size(); first += paths_per_call) {
    const auto some =
        std::span{paths}.subspan(first, std::min(paths_per_call, paths.size() - first));
    const Ruling ruling =
        ask(location, {.event = HookEvent::commit, .paths = {some.begin(), some.end()}});
    if (ruling.denial) return deny(ruling, 1);
  }
  return 0;
} catch (const std::exception& error) {
  return deny({no_answer(error)}, 1);
}

}  // namespace dibs::hooks
