#include "transports/cli/board.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include "messages/json.hpp"
#include "persistence/files.hpp"
#include "transports/cli/commands.hpp"
#include "transports/cli/render.hpp"
#include "transports/client/launch.hpp"
#include "transports/client/link.hpp"
#include "transports/client/remote_settings.hpp"
#include "transports/frames.hpp"
#include "transports/table.hpp"
#include "transports/version.hpp"

namespace dibs::cli {
namespace {

std::string ask_for_address(const analysis::Location& location) {
  if (const auto remote = client::remote_server(location.store))
    return client::without_endpoint(remote->url) + "/#token=" + remote->token;
  const Descriptor socket = client::connect_or_launch(location, false);
  if (is_older(serving_version(location.store), version))
    throw std::runtime_error("restart `dibs serve` first");
  frames::send(socket, frames::Kind::board);
  for (std::string bytes; read_some(socket.get(), bytes);) {
    std::string_view rest = bytes;
    const auto frame = frames::take(rest);
    if (frame && frame->header.slot != 0) throw std::runtime_error(std::string{frame->body});
    if (frame) return std::string{frame->body};
  }
  throw std::runtime_error("the server stopped. Try again.");
}

void show_in_browser(const std::string& address, const std::filesystem::path& store) {
  if (std::ranges::none_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"},
                           [](const char* name) { return std::getenv(name) != nullptr; }))
    return;
  // Other users can read a program's arguments, so the token goes by way of a private file.
  const std::filesystem::path page = store / "board.html";
  replace_file(
      page,
      fmt::format(R"(<!doctype html><meta http-equiv="refresh" content="0;url={}">)", address),
      Durability::none);
  if (::fork() != 0) return;
  ::setsid();
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    ::dup2(::open("/dev/null", O_RDWR), stream);
  ::execlp("xdg-open", "xdg-open", page.c_str(), nullptr);
  ::_exit(1);
}

std::string span_of(const json::value& delay) {
  const auto seconds = delay.at("waitedSeconds").to_number<double>();
  if (seconds < 60) return fmt::format("{:.1f} s", seconds);
  return seconds < 3600 ? fmt::format("{:.1f} min", seconds / 60)
                        : fmt::format("{:.1f} h", seconds / 3600);
}

Row row_of(const json::value& delay, std::string_view name) {
  return {json::value_to<std::string>(delay.at(name)), span_of(delay), cell_of(delay, "waits"),
          cell_of(delay, "denials")};
}

}  // namespace

int open_board(const analysis::Location& location, bool opens_browser) {
  const std::string address = ask_for_address(location);
  fmt::print("{}\n", address);
  if (opens_browser) show_in_browser(address, location.store);
  return 0;
}

int show_contention(const analysis::Location& location, const std::string& since, int limit,
                    bool as_json) {
  json::object arguments;
  arguments["limit"] = limit;
  if (!since.empty()) arguments["minutes"] = since;
  const json::value report = client::ask(location, "contention", std::move(arguments));
  if (as_json) {
    print_json(report);
    return 0;
  }
  std::vector<Row> files{{"FILE", "WAITED", "WAITS", "DENIED EDITS", "WHO"}};
  for (const json::value& file : report.at("files").as_array()) {
    std::string who;
    const json::array& agents = file.at("agents").as_array();
    constexpr std::size_t named = 3;
    for (std::size_t i = 0; i < std::min(agents.size(), named); ++i)
      who += (i == 0 ? "" : ", ") + cell_of(agents[i], "agent");
    files.emplace_back(row_of(file, "filePath"))
        .push_back(agents.size() > named ? who + ", …" : who);
  }
  std::vector<Row> agents{{"AGENT", "WAITED", "WAITS", "DENIED EDITS"}};
  for (const json::value& agent : report.at("agents").as_array())
    agents.push_back(row_of(agent, "agent"));
  fmt::print("{}", files.size() == 1 ? "No agent has had to wait.\n"
                                     : heading("Files") + format_table(files) + '\n' +
                                           heading("Agents") + format_table(agents));
  if (report.at("truncated") == true)
    fmt::print("Only the newest 100,000 waits and denials are counted.\n");
  return 0;
}

}  // namespace dibs::cli
