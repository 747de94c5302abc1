#pragma once

#include "analysis/git/repository.hpp"
#include "persistence/descriptor.hpp"

namespace dibs::client {

/// `dibs-server`, beside this program.
std::filesystem::path server_program();

/// Connects to the store's one server, starting it if there is none. Throws with the cause if that
/// cannot be done. It replaces an older server, and refuses a newer one unless it `takes_newer` or
/// has been served before.
Descriptor connect_or_launch(const analysis::Location& location, bool takes_newer);

/// Returns once the server has let go of the store. Says whether one was running.
bool stop_server(const std::filesystem::path& store);

}  // namespace dibs::client
