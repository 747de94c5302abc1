#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

/// Signals and child processes, for commands that must tidy up however they end.
namespace dibs::cli {

/// From now on, a signal that would end this process is noted, and passed on to its child.
void defer_signals();

/// The exit status that stands for the signal noted, as in a shell. Zero if there was none.
int interruption();

/// Runs a command to its end, calling `meanwhile` after each `interval`, and returns its status as
/// a shell would. The command is killed if this process is.
int run_child(std::vector<std::string> command, std::chrono::milliseconds interval,
              const std::function<void()>& meanwhile);

/// Replaces this process by the program of that name beside it. Throws if it cannot.
int become_helper(const char* name, std::vector<std::string> words);

}  // namespace dibs::cli
