#include "transports/cli/upkeep.hpp"

#include <fmt/format.h>

#include "messages/json.hpp"
#include "transports/cli/commands.hpp"
#include "transports/cli/render.hpp"
#include "transports/client/link.hpp"

namespace dibs::cli {
namespace {

std::string line_of(const json::value& event) {
  std::string line = fmt::format("{:>6}  {:<24}  {:<16}", cell_of(event, "sequence"),
                                 cell_of(event, "at"), cell_of(event, "type"));
  for (const char* key : {"intentId", "planId", "status", "agent", "files", "description"}) {
    if (const std::string cell = cell_of(event, key); !cell.empty()) line += "  " + cell;
  }
  const std::string by = cell_of(event, "by");
  return by.empty() || by == cell_of(event, "agent") ? line : fmt::format("{}  (by {})", line, by);
}

}  // namespace

int show_log(const analysis::Location& location, const LogOptions& options, bool as_json) {
  json::object arguments{{"after", options.after},
                         {"files", json::value_from(options.paths)},
                         {"waitSeconds", options.follows ? limits::wait_seconds : 0}};
  // Without --follow it ends where the log did at first, however fast that grows.
  for (std::uint64_t end = UINT64_MAX;
       options.follows || arguments["after"].to_number<std::uint64_t>() < end;) {
    const json::value page = client::ask(location, "log", arguments);
    std::string text;
    for (const json::value& event : page.at("events").as_array())
      text += printable(as_json ? json::serialize(event) : line_of(event)) + '\n';
    if (!write_all(STDOUT_FILENO, text)) break;
    arguments["after"] = page.at("after");
    end = std::min(end, page.at("last").to_number<std::uint64_t>());
  }
  return 0;
}

int back_up(const analysis::Location& location, const std::filesystem::path& directory,
            bool as_json) {
  const json::value report =
      client::ask(location, "backup",
                  json::object{{"directory", std::filesystem::absolute(directory).native()}});
  as_json ? print_json(report)
          : fmt::print("Copied {} events to {}.\n", cell_of(report, "events"),
                       printable(directory.native()));
  return 0;
}

int check_store(const analysis::Location& location, bool as_json) {
  const json::value report = client::ask(location, "check", nullptr);
  const json::value* differences = report.as_object().if_contains("differences");
  if (as_json) {
    print_json(report);
  } else if (differences == nullptr) {
    fmt::print("Replayed {} events. All {} records agree with the log.\n",
               cell_of(report, "events"), cell_of(report, "records"));
  } else {
    for (const json::value& difference : differences->as_array())
      fmt::print("{}\n", difference.as_string().c_str());
    fmt::print(stderr, "dibs: the state differs from the log. Restore a backup.\n");
  }
  return differences == nullptr ? 0 : 1;
}

}  // namespace dibs::cli
