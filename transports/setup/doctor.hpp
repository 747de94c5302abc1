#pragma once

#include <optional>

#include "analysis/git/repository.hpp"

namespace dibs::setup {

/// Where `PATH` leads for this program.
std::optional<std::filesystem::path> find_program(const std::string& name);

/// Tries each link from a client's settings to a denied edit, and prints what it finds. Says
/// whether all hold.
bool examine(const analysis::Location& location);

}  // namespace dibs::setup
