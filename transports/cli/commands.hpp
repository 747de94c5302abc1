#pragma once

#include <string>

#include "analysis/repository.hpp"

/// What each command does. Each returns its exit status, or throws with a message for the user.
namespace dibs::cli {

/// Becomes the server. `http` is empty, or `HOST:PORT`.
int serve(const analysis::Location& location, const std::string& http);

int stop(const analysis::Location& location);
int token(const analysis::Location& location);

/// `arguments` is JSON, or `-` for JSON on standard input.
int call(const analysis::Location& location, const std::string& tool, std::string arguments);

int status(const analysis::Location& location, bool as_json);

/// Prints the reference of every tool, as Markdown.
int tools();

}  // namespace dibs::cli
