#include <fmt/format.h>

#include <csignal>
#include <cstring>

#include "messages/text.hpp"
#include "transports/cli/board.hpp"
#include "transports/cli/child.hpp"
#include "transports/cli/claims.hpp"
#include "transports/cli/commands.hpp"
#include "transports/cli/manual.hpp"
#include "transports/cli/receipts.hpp"
#include "transports/cli/tool_commands.hpp"
#include "transports/cli/upkeep.hpp"
#include "transports/client/bridge.hpp"
#include "transports/client/remote_settings.hpp"
#include "transports/hooks/hook.hpp"
#include "transports/setup/clients.hpp"
#include "transports/version.hpp"

namespace dibs::cli {
namespace {

constexpr int usage_error = 2;

std::string absolute(const std::string& file) {
  return file.empty() ? "" : std::filesystem::absolute(file);
}

/// Only the command `run` has words after a `--` that are not ours.
char** end_of_own_words(char** word, char** end) {
  // Each option that may come before a command takes a value.
  while (word < end - 1 && **word == '-') word += std::strchr(*word, '=') == nullptr ? 2 : 1;
  const bool is_run = word < end && *word == std::string_view{"run"};
  return is_run ? std::find(word, end, std::string_view{"--"}) : end;
}

/// Every command and option. What each does is elsewhere.
class CommandLine : Invocation {
 public:
  CommandLine(int argc, char** argv)
      : argv_(argv), end_(argv + argc), divider_(end_of_own_words(argv + 1, end_)) {
    app_.set_version_flag("--version", "dibs " + std::string{version});
    app_.require_subcommand(0, 1)->fallthrough();
    app_.failure_message([](const CLI::App* /*app*/, const CLI::Error& error) {
      return printable(error.what()) + "\nRun with --help for more information.\n";
    });
    app_.add_option("--root", root, "Act as if started in this directory")->type_name("DIR");
    app_.add_option("--store", store, "Use this store, not the repository's")
        ->type_name("DIR")
        ->envname("DIBS_STORE");
    add_setup();
    add_claims();
    add_tools();
    add_board();
    add_receipts();
    add_history();
    add_server();
    add_remote();
    add_self_description();
  }

  int run() {
    try {
      app_.parse(static_cast<int>(divider_ - argv_), argv_);
      // Checked last, so that a misspelled command is named rather than missed.
      if (app_.get_subcommands().empty()) throw CLI::RequiredError{"A command"};
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : usage_error;
    }
    return exit_status;
  }

 private:
  CLI::App* command(const char* name, const char* help, std::function<int()> action) {
    return add_command(app_, *this, name, help, std::move(action));
  }
  CLI::App* json_command(const char* name, const char* help, std::function<int()> action) {
    return with_json_flag(command(name, help, std::move(action)), *this);
  }
  [[nodiscard]] bool is_given(std::string_view word) const {
    return std::find(argv_ + 1, end_, word) != end_;
  }

  void add_setup() {
    const auto set_up = [this](const char* action) {
      return [this, action] {
        const analysis::Location place = location();
        words_.insert(words_.begin(),
                      {action, place.worktree, place.store, flag_ ? "dry-run" : ""});
        return become_helper("dibs-setup", words_);
      };
    };
    CLI::App* init =
        command("init", "Set up this repository's agents, and guard their edits and commits",
                set_up("init"));
    init->add_option("--client", words_, "By default, those that it finds")
        ->delimiter(',')
        ->transform(CLI::IsMember(std::vector<std::string>(setup::client_names.begin(),
                                                           setup::client_names.end()),
                                  CLI::ignore_case)
                        .description(""))
        ->type_name(fmt::format("{}", fmt::join(setup::client_names, "|")));
    for (CLI::App* changing :
         {init, command("uninstall", "Take out what init put in; the store is kept",
                        set_up("uninstall"))})
      changing->add_flag("--dry-run", flag_, "Show the diff, and change nothing");
    command("doctor", "Check the set-up, and say how to mend it", set_up("doctor"));
    command("hook", "Answer an agent client's hook, read from standard input", [this] {
      return flag_ ? hooks::guard_commit(root, store) : hooks::guard_agent(store);
    })->add_flag("--commit", flag_, "Answer git's pre-commit hook instead");
  }

  void add_claims() {
    json_command("status", "Show who holds what, who waits for whom, and plans in progress",
                 [this] { return status(location(), as_json); });
    const auto options = [this] {
      claiming_.directory = root;
      claiming_.as_json = as_json;
      return claiming_;
    };
    CLI::App* claiming = json_command(
        "claim", "Claim files and print the id; exits 3 if they are taken", [this, options] {
          if (claiming_.description.empty())
            claiming_.description = "Claimed from the command line";
          return claim(location(), options());
        });
    claiming->add_option("--as", claiming_.agent, "Who claims them")
        ->type_name("NAME")
        ->envname("DIBS_AGENT")
        ->required();
    claiming->add_flag("--wait", claiming_.waits, "Queue until they are free");
    json_command("release", "Give back a claim",
                 [this] { return release(location(), subject_, as_json); })
        ->add_option("id", subject_)
        ->required();
    CLI::App* running =
        command("run", "Hold files while a command runs: PATH... -- COMMAND", [this, options] {
          if (end_ - divider_ < 2) throw CLI::RequiredError{"A command after --"};
          return run_holding(location(), options(), {divider_ + 1, end_});
        });
    for (CLI::App* holding : {claiming, running}) {
      holding->add_option("paths", claiming_.paths, "Files, directories or patterns")->required();
      holding->add_option("-m,--message", claiming_.description, "What they are wanted for");
    }
  }

  void add_tools() {
    const bool wants_all = is_given("manual") || is_given("complete");
    add_tool_commands(app_, *this, [&](std::string_view group) {
      return wants_all || is_given(group) ||
             (group == "guide" && (is_given("--help") || is_given("-h")));
    });
    CLI::App* calling = command("call", "Call any tool; exits 1 on a refusal",
                                [this] { return call(location(), subject_, arguments_); });
    calling->add_option("tool", subject_, "Its name; `dibs tools` lists them")->required();
    calling->add_option("json", arguments_, "Its arguments, or - to read them from standard input");
    command("tools", "Describe every tool", tools);
  }

  void add_board() {
    command("board", "Print the address of a live view of it all, and open it in a browser",
            [this] { return open_board(location(), !flag_); })
        ->add_flag("--no-open", flag_, "Only print it");
    CLI::App* contending =
        json_command("contention", "Show the files that cost the most waiting, and who waited",
                     [this] { return show_contention(location(), subject_, limit_, as_json); });
    contending
        ->add_option("--since", subject_,
                     "How far to look back, such as 90m or 8h; a week by default")
        ->type_name("SPAN");
    contending->add_option("--limit", limit_, "How many files and agents to show")
        ->capture_default_str();
  }

  void add_receipts() {
    CLI::App& receipt =
        *app_.add_subcommand("receipt", "Show, export and verify the receipts of accepted changes")
             ->require_subcommand(1);
    with_json_flag(add_command(receipt, *this, "show", "Print one for people",
                               [this] { return show_receipt(location(), subject_, as_json); }),
                   *this)
        ->add_option("id", subject_)
        ->required();
    add_command(receipt, *this, "export", "Print all, as lines of JSON",
                [this] { return export_receipts(location()); });
    add_command(receipt, *this, "key", "Print the public key that signs them",
                [this] { return print_public_key(location()); });
    CLI::App* verifying =
        add_command(receipt, *this, "verify", "Check exported receipts; needs no store",
                    [this] { return verify_receipts(file_, key_); });
    verifying->add_option("file", file_, "Or - for standard input")->required();
    CLI::App* auditing =
        command("audit", "List the file changes in some commits that no receipt accounts for",
                [this] { return audit(location(), subject_, file_, key_); });
    auditing->add_option("range", subject_, "Such as main..HEAD")->required();
    auditing->add_option("--receipts", file_, "Exported receipts, in place of the store's")
        ->type_name("FILE");
    for (CLI::App* checking : {verifying, auditing}) {
      checking->add_option("--key", key_, "The public key that must have signed them")
          ->type_name("PUBLIC")
          ->check([](const std::string& given) {
            return trim(given).empty() ? "must not be empty" : "";
          });
    }
  }

  void add_history() {
    CLI::App* log = json_command("log", "Print the events, oldest first", [this] {
      for (std::string& path : log_.paths) path = path_from_top(path, root, location());
      return show_log(location(), log_, as_json);
    });
    log->add_option("paths", log_.paths, "Only events about these");
    log->add_option("--after", log_.after, "Start after this event")->type_name("NUMBER");
    log->add_flag("-f,--follow", log_.follows, "Go on printing events as they happen");
    json_command("backup", "Copy the store, while it is in use",
                 [this] { return back_up(location(), file_, as_json); })
        ->add_option("directory", file_, "New or empty")
        ->required();
    json_command("check", "Replay the log, and compare it with the state",
                 [this] { return check_store(location(), as_json); });
    command("prune",
            "Forget intents and plans that ended before a date; memory and receipts are kept",
            [this] {
              const analysis::Location place = location();
              if (client::remote_server(place.store))
                throw std::runtime_error("run this on the server's machine");
              return become_helper("dibs-server", {"prune", place.worktree, place.store, subject_});
            })
        ->add_option("--before", subject_, "Such as 2030-01-31")
        ->type_name("DATE")
        ->required();
  }

  void add_server() {
    command("mcp", "Speak MCP on standard input and output", [this] {
      client::run_bridge(location());
      return 0;
    });
    CLI::App* serving = command("serve", "Run the server in the foreground", [this] {
      const analysis::Location place = location();
      return become_helper("dibs-server",
                           {"foreground", place.worktree, place.store, subject_, absolute(file_),
                            absolute(key_), flag_ ? "behind-proxy" : ""});
    });
    CLI::Option* http =
        serving
            ->add_option("--http", subject_,
                         "Also serve HTTP; port 0 picks a free one. Beyond loopback it needs TLS")
            ->type_name("HOST:PORT");
    CLI::Option* certificate =
        serving->add_option("--tls-cert", file_, "Its certificate chain, in PEM")
            ->type_name("FILE")
            ->needs(http);
    certificate->needs(serving->add_option("--tls-key", key_, "Its private key, in PEM")
                           ->type_name("FILE")
                           ->needs(certificate));
    serving->add_flag("--behind-proxy", flag_, "Do without TLS, which a proxy in front provides")
        ->needs(http);
    command("stop", "Stop the server; claims are kept", [this] { return stop(location()); });
  }

  void add_remote() {
    // Helpers find these in their environment.
    const auto passed_on = [this](const char* option, const char* variable, const char* help) {
      return app_
          .add_option_function<std::string>(
              option,
              [variable](const std::string& value) { ::setenv(variable, value.c_str(), 1); }, help)
          ->envname(variable);
    };
    passed_on("--url", "DIBS_URL", "Use the server there, with the token in DIBS_TOKEN")
        ->type_name("URL");
    passed_on("--ca", "DIBS_CA", "Trust this certificate for it, in place of the system's")
        ->type_name("FILE");
    const auto remotely = [this](const char* action) {
      return [this, action] {
        return become_helper("dibs-remote",
                             {action, location().store, subject_, as_json ? "json" : ""});
      };
    };
    command("join",
            "Keep --url, --ca and DIBS_TOKEN for all later commands and hooks in this repository",
            remotely("join"));
    command("leave", "Use a local server again", remotely("leave"));

    CLI::App* tokens =
        app_.add_subcommand(
                "token",
                "Print the bearer token for HTTP on this machine, or manage those for others")
            ->require_subcommand(0, 1);
    tokens->callback([this, tokens] {
      exit_status = tokens->get_subcommands().empty() ? token(location()) : exit_status;
    });
    CLI::App* right = add_command(*tokens, *this, "create", "Make one and print it, this once",
                                  remotely("create"))
                          ->add_option_group("Right")
                          ->require_option(1);
    right->add_option("--agent", subject_, "It acts under this name alone")
        ->type_name("NAME")
        ->check(
            [](const std::string& name) { return trim(name).empty() ? "must not be empty" : ""; });
    right->add_flag("--read-only", flag_, "It changes nothing");
    with_json_flag(add_command(*tokens, *this, "list", "List them", remotely("list")), *this);
    add_command(*tokens, *this, "revoke", "End one at once", remotely("revoke"))
        ->add_option("id", subject_)
        ->required();
  }

  void add_self_description() {
    const auto print = [](std::string_view text) {
      fmt::print("{}", text);
      return 0;
    };
    command("completion", "Print a script that completes commands and options",
            [this, print] { return print(completion_script(subject_)); })
        ->add_option("shell", subject_)
        ->required()
        ->check(CLI::IsMember({"bash", "zsh", "fish"}).description(""))
        ->type_name("bash|zsh|fish");
    command("manual", "Print the manual page, in roff",
            [this, print] { return print(manual_page(app_)); });
    command("complete", "", [this, print] { return print(completions(app_, words_)); })
        ->group("")
        ->add_option("words", words_);
  }

  CLI::App app_{"Coordinates coding agents that share a repository.", "dibs"};
  char** argv_;
  char** end_;
  /// The command that `run` runs is not ours to parse.
  char** divider_;

  // Only one command runs, so they share these.
  std::string subject_;
  std::string file_;
  std::string key_;
  std::string arguments_ = "{}";
  std::vector<std::string> words_;
  bool flag_ = false;
  int limit_ = 20;
  ClaimOptions claiming_;
  LogOptions log_;
};

}  // namespace
}  // namespace dibs::cli

int main(int argc, char** argv) {
  // A server that has gone is seen as a failed write, and replaced.
  std::signal(SIGPIPE, SIG_IGN);
  try {
    return dibs::cli::CommandLine{argc, argv}.run();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "dibs: %s\n", dibs::printable(error.what()).c_str());
    return 1;
  }
}
