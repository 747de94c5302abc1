#pragma once

#include <caf/actor.hpp>
#include <caf/allowed_unsafe_message_type.hpp>
#include <caf/atom.hpp>

#include "rules/plans/plan_host.hpp"

namespace dibs::actors {

/// From a plan to its environment, once it has run an errand.
using ErrandDone = caf::atom_constant<caf::atom("errand")>;

/// Starts the actor that owns one plan's graph and ready order. It takes `rules::PlanErrand`, and
/// ends when its environment drops it.
caf::actor spawn_plan(caf::actor_system& system, rules::Roster& roster);

}  // namespace dibs::actors

CAF_ALLOW_UNSAFE_MESSAGE_TYPE(dibs::rules::PlanErrand)
