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
         optional("waitSeconds", &ReadLog::wait_seconds, "How long to wait for one.", a_wait),
         optional("onlyPosition", &ReadLog::only_position, "Skip the events."));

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

template <>
inline constexpr auto declaration<GetOverview> =
    tool({.name = "overview", .help = "Every live intent, in brief.", .is_listed = false});

template <>
inline constexpr auto declaration<GetTimeline> = tool(
    {.name = "timeline", .help = "Live intents, and those that ended lately.", .is_listed = false},
    optional("minutes", &GetTimeline::minutes, "How far to look back.", some_minutes));

template <>
inline constexpr auto declaration<GetContention> = tool(
    {.name = "contention", .help = "The files that cost the most waiting.", .is_listed = false},
    optional("minutes", &GetContention::minutes, "How far to look back.", some_minutes),
    optional("limit", &GetContention::limit, "", between(1, limits::page_items)));

template <>
inline constexpr auto declaration<ListChanges> =
    tool({.name = "changes", .help = "The newest controlled changes.", .is_listed = false},
         optional("limit", &ListChanges::limit, "", between(1, limits::page_items)));

}  // namespace dibs::tools
