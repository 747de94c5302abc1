#pragma once

/// The declarations of every alternative of `Command`.
#include "messages/calls.hpp"
#include "messages/changes/tools.hpp"
#include "messages/intents/tools.hpp"
#include "messages/plans/tools.hpp"

namespace dibs::tools {

template <>
inline constexpr auto declaration<GetStatus> =
    tool({.name = "status", .help = "Who holds what, and who waits for whom.", .is_listed = false},
         optional("environmentId", &GetStatus::environment_id, "All, if left out."));

}  // namespace dibs::tools
