#pragma once

#include "messages/plans/commands.hpp"
#include "rules/plans/live_plan.hpp"

namespace dibs::rules {

/// Why a plan has no task for `agent`, and what would free one. `taken` says who has the files of
/// the ready tasks that it could otherwise take; it is empty if there are none.
Handout explain_idleness(LivePlan& plan, const std::string& agent, std::string_view taken,
                         Instant now);

}  // namespace dibs::rules
