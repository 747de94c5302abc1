#include <CLI/CLI.hpp>

#include <csignal>
#include <cstdio>

#include "messages/text.hpp"
#include "transports/cli/commands.hpp"
#include "transports/client/bridge.hpp"
#include "transports/version.hpp"

namespace dibs::cli {
namespace {

constexpr int usage_error = 2;

int run(int argc, char** argv) {
  CLI::App app{"Coordinates coding agents that share a repository.", "dibs"};
  app.set_version_flag("--version", "dibs " + std::string{version});
  app.require_subcommand(0, 1)->fallthrough();

  std::string root = ".";
  std::string store;
  app.add_option("--root", root, "Act as if started in this directory")->type_name("DIR");
  app.add_option("--store", store, "Use this store, not the repository's")
      ->type_name("DIR")
      ->envname("DIBS_STORE");
  const auto location = [&] { return analysis::locate(root, store); };

  int exit_status = 0;
  const auto command = [&](const char* name, const char* help, std::function<int()> action) {
    return app.add_subcommand(name, help)->callback([&exit_status, action = std::move(action)] {
      exit_status = action();
    });
  };

  command("mcp", "Speak MCP on standard input and output", [&] {
    client::run_bridge(location());
    return 0;
  });

  bool as_json = false;
  command("status", "Show who holds what, and who waits for whom", [&] {
    return status(location(), as_json);
  })->add_flag("--json", as_json, "Print JSON");

  std::string tool;
  std::string arguments = "{}";
  auto* call_command = command("call", "Call any tool; exits 1 on a refusal",
                               [&] { return call(location(), tool, arguments); });
  call_command->add_option("tool", tool, "Its name; `dibs tools` lists them")->required();
  call_command->add_option("json", arguments,
                           "Its arguments, or - to read them from standard input");

  command("tools", "Describe every tool", tools);

  std::string http;
  command("serve", "Run the server in the foreground", [&] { return serve(location(), http); })
      ->add_option("--http", http, "Also serve MCP over HTTP, on loopback; port 0 picks a free one")
      ->type_name("HOST:PORT");

  command("token", "Print the bearer token for HTTP", [&] { return token(location()); });
  command("stop", "Stop the server; claims are kept", [&] { return stop(location()); });

  try {
    app.parse(argc, argv);
    // Checked last, so that a misspelled command is named rather than missed.
    if (app.get_subcommands().empty()) throw CLI::RequiredError{"A command"};
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : usage_error;
  }
  return exit_status;
}

}  // namespace
}  // namespace dibs::cli

int main(int argc, char** argv) {
  // A server that has gone is seen as a failed write, and replaced.
  std::signal(SIGPIPE, SIG_IGN);
  try {
    return dibs::cli::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "dibs: %s\n", dibs::printable(error.what()).c_str());
    return 1;
  }
}
