#pragma once

#include <string>

#include "analysis/git/repository.hpp"

/// Views for people who watch. Each returns its exit status, or throws with a message for the user.
namespace dibs::cli {

int open_board(const analysis::Location& location, bool opens_browser);

/// `since` is a span of time, or empty for the default.
int show_contention(const analysis::Location& location, const std::string& since, int limit,
                    bool as_json);

}  // namespace dibs::cli
