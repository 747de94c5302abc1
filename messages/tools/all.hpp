#pragma once

/// The declarations of every alternative of `Command`.
#include "messages/calls.hpp"
#include "messages/changes/tools.hpp"
#include "messages/guards/tools.hpp"
#include "messages/intents/tools.hpp"
#include "messages/plans/tools.hpp"

namespace dibs::tools {

template <>
inline constexpr auto declaration<GetStatus> =
    tool({.name = "status", .help = "Who holds what, and who waits for whom.", .is_listed = false},
         optional("environmentId", &GetStatus::environment_id, "All, if left out."));

template <>
inline constexpr auto declaration<ReadLog> =
    tool({.name = "log", .help = "Events, oldest first.", .is_listed = false},
         optional("after", &ReadLog::after, "A sequence number.", between(0, 1e15)),
         optional("files", &ReadLog::files, "Only events about these.", {.may_be_empty = true}),
         optional("waitSeconds", &ReadLog::wait_seconds, "How long to wait for one.", a_wait));

template <>
inline constexpr auto declaration<BackUp> =
    tool({.name = "backup", .help = "Copies the store.", .is_listed = false, .is_local = true},
         required("directory", &BackUp::directory, "", a_path));

template <>
inline constexpr auto declaration<CheckStore> =
    tool({.name = "check",
          .help = "Replays the log, and compares it with the state.",
          .is_listed = false,
          .is_local = true});

}  // namespace dibs::tools
