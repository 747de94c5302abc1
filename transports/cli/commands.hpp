#pragma once

#include <string>

#include <boost/json.hpp>
#include "analysis/git/repository.hpp"

/// What each command does. Each returns its exit status, or throws with a message for the user.
namespace dibs::cli {

/// Escapes are JSON's own, so the output still parses to the same value.
void print_json(const boost::json::value& value);

/// `-` stands for standard input.
boost::json::value read_json_file(const std::string& file);

/// A path as typed in `directory`, as the tools want it.
std::string path_from_top(const std::string& path, const std::filesystem::path& directory,
                          const analysis::Location& location);

/// Calls a tool and prints its reply. A refusal, or a verdict against a change, is a failure.
int call_and_show(const analysis::Location& location, std::string_view tool,
                  boost::json::value arguments, bool as_json);

int stop(const analysis::Location& location);
int token(const analysis::Location& location);

/// `arguments` is JSON, or `-` for JSON on standard input.
int call(const analysis::Location& location, const std::string& tool, const std::string& arguments);

int status(const analysis::Location& location, bool as_json);

/// Prints the reference of every tool, as Markdown.
int tools();

}  // namespace dibs::cli
