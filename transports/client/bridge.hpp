#pragma once

#include "analysis/git/repository.hpp"

namespace dibs::client {

/// Speaks MCP on standard input and output until the input ends. Tool calls go to the store's
/// server.
void run_bridge(const analysis::Location& location);

}  // namespace dibs::client
