#include "transports/hooks/hook.hpp"

#include <fmt/format.h>

#include <span>
#include "analysis/guarded_files.hpp"
#include "messages/guards/tools.hpp"
#include "messages/json.hpp"
#include "transports/client/link.hpp"
#include "transports/client/remote_settings.hpp"
#include "transports/hooks/commits.hpp"
#include "transports/hooks/payload.hpp"
#include "transports/process.hpp"

namespace dibs::hooks {
namespace {

namespace fs = std::filesystem;

Ruling ask(const analysis::Location& location, const Guard& call) {
  json::object arguments;
  tools::for_each_field<Guard>([&]<class Field>(const Field& field) {
    if constexpr (NamedEnum<typename Field::Value>) {
      arguments[field.name] = name_of(call.*field.member);
    } else {
      arguments[field.name] = json::value_from(call.*field.member);
    }
  });
  arguments["agent"] = variable("DIBS_AGENT");
  const json::value reply = client::ask(location, "guard", std::move(arguments));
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

Ruling ask_about_commit(const analysis::Location& location, std::span<const std::string> paths,
                        const std::string& directory) {
  // Within one call's size, however long the paths are.
  constexpr std::size_t paths_per_call = 1000;
  while (!paths.empty()) {
    const auto some = paths.first(std::min(paths_per_call, paths.size()));
    Ruling ruling = ask(
        location,
        {.event = HookEvent::commit, .directory = directory, .paths = {some.begin(), some.end()}});
    if (ruling.denial) return ruling;
    paths = paths.subspan(some.size());
  }
  return {};
}

/// A remote server cannot read this disk, so it is asked about paths within each worktree.
Ruling ask_remotely(analysis::Location location, Guard call) {
  const auto files = analysis::guarded_files(call.paths, location.worktree);
  Ruling ruling;
  for (auto edit = files.begin(); edit != files.end() && !ruling.denial; ++edit) {
    std::tie(location.worktree, call.paths) = *edit;
    ruling = ask(location, call);
  }
  return ruling;
}

/// Gemini CLI turns git's hooks off in its shell, so its commits are judged beforehand.
Ruling ask_before_gemini_command(const analysis::Location& location, Guard call) {
  Ruling ruling = ask(location, call);
  ruling.denial =
      ask_about_commit(location,
                       files_to_be_committed(call.input, analysis::locate(call.directory).worktree,
                                             call.directory),
                       call.directory)
          .denial;
  call.event = HookEvent::after_command;
  if (ruling.denial) ask(location, call);
  return ruling;
}

Ruling rule_on(const Payload& payload, const fs::path& store) {
  if (!payload.call || is_guard_off()) return {};
  if (payload.objection) return {payload.objection};
  try {
    if (payload.call->conversation.empty())
      throw std::runtime_error("the hook's input names no session");
    const analysis::Location location = analysis::locate(payload.project, store);
    const bool is_a_repository =
        fs::exists(location.store) || analysis::git_directory(location.worktree);
    if (!is_a_repository) return {};
    if (payload.call->event == HookEvent::before_edit && client::remote_server(location.store))
      return ask_remotely(location, *payload.call);
    const bool may_commit_unseen =
        payload.client == "gemini" && payload.call->event == HookEvent::before_command;
    return may_commit_unseen ? ask_before_gemini_command(location, *payload.call)
                             : ask(location, *payload.call);
  } catch (const std::exception& error) {
    // On any other event a denial would erase a prompt, or keep the agent from stopping.
    return payload.call->event == HookEvent::before_edit ? Ruling{no_answer(error)} : Ruling{};
  }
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
  if (is_guard_off() ||
      !(fs::exists(location.store / "db") || client::remote_server(location.store)))
    return 0;
  const Ruling ruling = ask_about_commit(location, committed_files(location.worktree), {});
  return ruling.denial ? deny(ruling, 1) : 0;
} catch (const std::exception& error) {
  return deny({no_answer(error)}, 1);
}

}  // namespace dibs::hooks
