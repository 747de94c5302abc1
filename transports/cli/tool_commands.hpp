#pragma once

#include <CLI/CLI.hpp>

#include "analysis/git/repository.hpp"

namespace dibs::cli {

/// What all commands share. It is filled in as the command line is parsed.
struct Invocation {
  std::string root = ".";
  std::string store;
  bool as_json = false;
  int exit_status = 0;

  [[nodiscard]] analysis::Location location() const { return analysis::locate(root, store); }
};

/// Adds a command that runs `action`, whose result is the exit status.
CLI::App* add_command(CLI::App& parent, Invocation& invocation, const std::string& name,
                      const std::string& help, std::function<int()> action);

CLI::App* with_json_flag(CLI::App* command, Invocation& invocation);

/// Adds the commands that tools declare, with an option for each argument. That takes time, so a
/// group gets its commands only if it `is_wanted`.
void add_tool_commands(CLI::App& app, Invocation& invocation,
                       const std::function<bool(std::string_view group)>& is_wanted);

}  // namespace dibs::cli
