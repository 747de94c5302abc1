#pragma once

#include "messages/guards/commands.hpp"
#include "messages/tools/declaration.hpp"

namespace dibs::tools {

inline constexpr Bounds any_text{.bytes = limits::request_bytes, .may_be_empty = true};

template <>
inline constexpr auto declaration<Guard> = tool(
    {.name = "guard",
     .effect = Effect::changes,
     .help = "Rules on what an agent's client is about to do.",
     .is_listed = false},
    required("event", &Guard::event, ""),
    optional("client", &Guard::client, "Starts the name of an agent that gives none.",
             {.bytes = 32}),
    optional("conversation", &Guard::conversation, "", any_text),
    optional("subAgent", &Guard::sub_agent, "", any_text),
    optional("agent", &Guard::agent, "Its name, if it has one.", a_name_or_blank),
    optional("useId", &Guard::use_id, "The same before and after one use of a tool.", any_text),
    optional("directory", &Guard::directory, "Where the agent works.", any_text),
    optional("paths", &Guard::paths, "Absolute; for a commit, from the top of the worktree.",
             {.bytes = limits::path_bytes, .may_be_empty = true}),
    optional("tool", &Guard::tool, "The dibs tool about to be called.", a_name_or_blank),
    optional("input", &Guard::input, "Its arguments as JSON, or a shell command.", any_text),
    optional("takesNotes", &Guard::takes_notes, "The client can pass notes to the agent now."));

}  // namespace dibs::tools
