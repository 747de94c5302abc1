#pragma once

#include <functional>

#include "messages/calls.hpp"
#include "messages/tools/place.hpp"

/// What the engine does to every command before a rule sees it.
namespace dibs::tools {

/// Refuses a command that is outside its declared bounds.
Problem check_bounds(const Command& command);

/// Lets `resolve` rewrite or refuse each list of file entries in the command.
Problem resolve_file_lists(Command& command,
                           const std::function<Problem(Files&, const Place&)>& resolve);

/// The key by which a repeat of this call is known: from its tool, arguments and `request_id` if
/// it has one, else the transport's. Calls that only read have none.
std::optional<RetryKey> retry_key(const Command& command, const Caller& caller);

/// Equal for calls of one tool with equal arguments.
std::uint64_t fingerprint(const Command& command);

}  // namespace dibs::tools
