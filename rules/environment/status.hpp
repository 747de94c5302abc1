#pragma once

#include "messages/status.hpp"
#include "rules/intents/queue.hpp"

namespace dibs::rules {

Status status_of(const Queue& queue, const Roster& roster, Instant now);

/// Adds another environment's status.
void merge(Status& all, Status part);

}  // namespace dibs::rules
