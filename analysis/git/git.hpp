#pragma once

#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

/// The `git` program, the only reader that understands every repository.
namespace dibs::analysis {

/// git could not be run, or failed. The message is its own.
struct GitError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct GitCall {
  std::vector<std::string> arguments;
  std::string input;
  /// Some commands exit 1 to say "no" or "they differ".
  int highest_good_status = 0;
};

/// Returns what it prints. It goes through no shell, takes no lock, and starts no file monitor.
std::string run_git(const std::filesystem::path& directory, const GitCall& call);

/// Removes and returns the text up to the next `separator`, or to the end.
std::string_view take_field(std::string_view& text, char separator);

}  // namespace dibs::analysis
