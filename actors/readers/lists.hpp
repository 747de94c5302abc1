#pragma once

#include "persistence/history.hpp"
#include "rules/request.hpp"
#include "rules/roster.hpp"

/// The calls that the history answers by itself, with no environment.
namespace dibs::actors {

bool is_list(const Command& command);

Outcome answer_list(const rules::Request& request, persistence::History& history,
                    rules::Roster& roster, Instant now);

}  // namespace dibs::actors
