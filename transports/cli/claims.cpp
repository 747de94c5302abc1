#include "transports/cli/claims.hpp"

#include <fmt/format.h>

#include <boost/json.hpp>

#include "messages/text.hpp"
#include "transports/cli/child.hpp"
#include "transports/cli/commands.hpp"
#include "transports/client/link.hpp"
#include "transports/client/remote_settings.hpp"
#include "transports/process.hpp"
#include "transports/token.hpp"

namespace dibs::cli {
namespace {

namespace json = boost::json;
using client::ask;

constexpr int files_are_taken = 3;
/// A signal is noticed between waits. A grant ends one at once.
constexpr double seconds_per_wait = 0.25;
/// What frees the files of a `dibs run` that was killed outright.
constexpr double lease_minutes = 1;
constexpr std::chrono::seconds renewal_interval{15};
constexpr std::size_t longest_description = 200;

std::string text_at(const json::value& reply, std::string_view pointer) {
  return json::value_to<std::string>(reply.at_pointer(pointer));
}

void say(std::string_view message) {
  fmt::print(stderr, "dibs: {}\n", printable(message));
}

json::object arguments_for(const analysis::Location& location, const ClaimOptions& options) {
  json::array files;
  for (const std::string& path : options.paths)
    files.emplace_back(path_from_top(path, options.directory, location));
  return {{"files", std::move(files)},
          {"description", options.description},
          {"claimedBy", options.agent},
          {"onConflict", options.waits ? "queue" : "fail"}};
}

json::value end(const analysis::Location& location, const json::value& intent,
                std::string_view tool) {
  return ask(location, tool,
             json::object{{"id", intent.at("id")}, {"closedBy", intent.at("claimedBy")}});
}

json::value renew(const analysis::Location& location, const json::value& intent) {
  return ask(location, "file_intent_update",
             json::object{{"id", intent.at("id")}, {"autoExpire", true}});
}

/// Returns the intent once it is active. If a signal comes first, it leaves nothing behind.
std::optional<json::value> take(const analysis::Location& location, json::object arguments) {
  defer_signals();
  json::value intent = ask(location, "file_intent_create", std::move(arguments));
  const json::value id = intent.at("id");
  if (intent.at("status") == "queued")
    say("waiting for " + text_at(intent, "/overlappingIntents/0/claimedBy"));
  for (auto renewed = std::chrono::steady_clock::now();
       intent.at("status") == "queued" && interruption() == 0;) {
    intent = ask(location, "file_intent_wait",
                 json::object{{"id", id}, {"timeoutSeconds", seconds_per_wait}});
    const auto now = std::chrono::steady_clock::now();
    if (intent.at("autoExpire") == false || intent.at("status") != "queued" ||
        now < renewed + renewal_interval)
      continue;
    intent = renew(location, intent);
    renewed = now;
  }
  if (interruption() != 0) {
    end(location, intent, "file_intent_cancel");
    return std::nullopt;
  }
  if (intent.at("status") != "active")
    throw std::runtime_error(
        fmt::format("the claim was {} while it waited", text_at(intent, "/status")));
  if (intent.as_object().contains("behind")) say(text_at(intent, "/message"));
  return intent;
}

}  // namespace

int claim(const analysis::Location& location, const ClaimOptions& options) try {
  const auto intent = take(location, arguments_for(location, options));
  if (!intent) return interruption();
  options.as_json ? print_json(*intent) : fmt::print("{}\n", text_at(*intent, "/id"));
  return 0;
} catch (const client::Refused& refused) {
  if (refused.code != "conflict") throw;
  say(refused.what());
  return files_are_taken;
}

int release(const analysis::Location& location, const std::string& id, bool as_json) {
  const json::value intent = ask(location, "file_intent_get", json::object{{"id", id}});
  const json::value ended =
      end(location, intent,
          intent.at("status") == "queued" ? "file_intent_cancel" : "file_intent_complete");
  if (as_json) print_json(ended);
  return 0;
}

int run_holding(const analysis::Location& location, ClaimOptions options,
                std::vector<std::string> command) {
  // A name of its own, since an agent's claims never block each other. The command's arguments may
  // hold secrets, so only its name is recorded.
  options.agent = fmt::format("run-{}-{:04x}", ::getpid(), random_number() & 0xffff);
  if (client::remote_server(location.store)) {
    if (variable("DIBS_AGENT").empty())
      throw std::runtime_error("set DIBS_AGENT to the name that your token was made for");
    options.agent.insert(0, variable("DIBS_AGENT") + '/');
  }
  if (options.description.empty())
    options.description = as_utf8(shorten("Running " + command.front(), longest_description));
  options.waits = true;
  json::object arguments = arguments_for(location, options);
  arguments.insert({{"autoExpire", true}, {"maxAutoExpireMinutes", lease_minutes}});
  const auto intent = take(location, std::move(arguments));
  if (!intent) return interruption();

  // The command's work and status matter more than a claim that someone has ended.
  const auto warn_if_it_fails = [](const auto& call) {
    try {
      call();
    } catch (const std::exception& error) {
      say(std::string{"the files may no longer be held: "} + error.what());
    }
  };
  const int status = run_child(std::move(command), renewal_interval,
                               [&] { warn_if_it_fails([&] { renew(location, *intent); }); });
  warn_if_it_fails([&] { end(location, *intent, "file_intent_complete"); });
  return status;
}

}  // namespace dibs::cli
