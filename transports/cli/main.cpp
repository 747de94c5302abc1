#include <CLI/CLI.hpp>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "messages/text.hpp"
#include "transports/cli/claims.hpp"
#include "transports/cli/commands.hpp"
#include "transports/cli/receipts.hpp"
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
  const auto command_of = [&](CLI::App& parent, const char* name, const char* help,
                              std::function<int()> action) {
    return parent.add_subcommand(name, help)->callback([&exit_status, action = std::move(action)] {
      exit_status = action();
    });
  };
  const auto command = [&](const char* name, const char* help, std::function<int()> action) {
    return command_of(app, name, help, std::move(action));
  };

  command("mcp", "Speak MCP on standard input and output", [&] {
    client::run_bridge(location());
    return 0;
  });

  bool as_json = false;
  command("status", "Show who holds what, and who waits for whom", [&] {
    return status(location(), as_json);
  })->add_flag("--json", as_json, "Print JSON");

  ClaimOptions claiming;
  const auto claim_options = [&] {
    claiming.directory = root;
    return claiming;
  };
  auto* claim_command =
      command("claim", "Claim files and print the id; exits 3 if they are taken", [&] {
        if (claiming.description.empty()) claiming.description = "Claimed from the command line";
        return claim(location(), claim_options());
      });
  claim_command->add_option("--as", claiming.agent, "Who claims them")
      ->type_name("NAME")
      ->envname("DIBS_AGENT")
      ->required();
  claim_command->add_flag("--wait", claiming.waits, "Queue until they are free");

  std::string intent;
  command("release", "Give back a claim", [&] { return release(location(), intent); })
      ->add_option("id", intent)
      ->required();

  // The command that `run` runs is not ours to parse.
  char** const end = argv + argc;
  char** const divider =
      std::find(std::find(argv + 1, end, std::string_view{"run"}), end, std::string_view{"--"});
  auto* run_command = command("run", "Hold files while a command runs: PATH... -- COMMAND", [&] {
    if (end - divider < 2) throw CLI::RequiredError{"A command after --"};
    return run_holding(location(), claim_options(), {divider + 1, end});
  });
  for (auto* holding : {claim_command, run_command}) {
    holding->add_option("paths", claiming.paths, "Files, directories or patterns")->required();
    holding->add_option("-m,--message", claiming.description, "What they are wanted for");
  }

  std::string tool;
  std::string arguments = "{}";
  auto* call_command = command("call", "Call any tool; exits 1 on a refusal",
                               [&] { return call(location(), tool, arguments); });
  call_command->add_option("tool", tool, "Its name; `dibs tools` lists them")->required();
  call_command->add_option("json", arguments,
                           "Its arguments, or - to read them from standard input");

  command("tools", "Describe every tool", tools);

  std::string subject;
  std::string file;
  std::string key;
  CLI::App& receipt =
      *app.add_subcommand("receipt", "Show, export and verify the receipts of accepted changes")
           ->require_subcommand(1);
  command_of(receipt, "show", "Print one for people",
             [&] { return show_receipt(location(), subject); })
      ->add_option("id", subject)
      ->required();
  command_of(receipt, "export", "Print all, as lines of JSON",
             [&] { return export_receipts(location()); });
  command_of(receipt, "key", "Print the public key that signs them",
             [&] { return print_public_key(location()); });
  auto* verify = command_of(receipt, "verify", "Check exported receipts; needs no store",
                            [&] { return verify_receipts(file, key); });
  verify->add_option("file", file, "Or - for standard input")->required();
  auto* audit_command =
      command("audit", "List the file changes in some commits that no receipt accounts for",
              [&] { return audit(location(), subject, file, key); });
  audit_command->add_option("range", subject, "Such as main..HEAD")->required();
  audit_command->add_option("--receipts", file, "Exported receipts, in place of the store's")
      ->type_name("FILE");
  for (auto* checking : {verify, audit_command}) {
    checking->add_option("--key", key, "The public key that must have signed them")
        ->type_name("PUBLIC")
        ->check([](const std::string& given) {
          return trim(given).empty() ? "must not be empty" : "";
        });
  }

  std::string http;
  command("serve", "Run the server in the foreground", [&] { return serve(location(), http); })
      ->add_option("--http", http, "Also serve MCP over HTTP, on loopback; port 0 picks a free one")
      ->type_name("HOST:PORT");

  command("token", "Print the bearer token for HTTP", [&] { return token(location()); });
  command("stop", "Stop the server; claims are kept", [&] { return stop(location()); });

  try {
    app.parse(static_cast<int>(divider - argv), argv);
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
