#pragma once

#include "messages/caller.hpp"
#include "messages/calls.hpp"

namespace dibs::rules {

/// Refuses what the visitor's token does not allow, as far as the call itself shows. Otherwise it
/// gives the call the token's name where it has none, and takes the visitor's worktree off its
/// paths.
Problem admit_visitor(Command& command, const Visitor& visitor);

Refusal beyond_token(std::string_view agent);

}  // namespace dibs::rules
