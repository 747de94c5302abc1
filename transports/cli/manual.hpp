#pragma once

#include <CLI/CLI.hpp>

/// The command line's description of itself.
namespace dibs::cli {

/// In roff, for man(1).
std::string manual_page(const CLI::App& app);

/// `shell` is bash, zsh or fish. The script asks `dibs complete`, so it never goes out of date.
std::string_view completion_script(std::string_view shell);

/// The commands or options that may follow `words`, one on each line.
std::string completions(const CLI::App& app, const std::vector<std::string>& words);

}  // namespace dibs::cli
