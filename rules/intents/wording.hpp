#pragma once

#include "messages/calls.hpp"
#include "messages/intents/events.hpp"

/// What dibs tells agents about intents. Each text ends with what to do next.
namespace dibs::rules {

/// The notice, if any, that the owner of `intent` gets for `event`.
std::optional<Notice> notice_of(const IntentRecord& intent, const IntentEvent& event,
                                bool is_change);

Notice waited_for(const Intent& holder, const Intent& waiter);

/// Who blocks, as one or two sentences.
std::string who_is_in_the_way(const Overlap& overlap);

std::string message_for_live(const IntentRecord& intent, const Overlap& overlap, bool is_change);
std::string message_for_queued_change(const Overlap& overlap);
std::string message_for_check(const Overlap& overlap);
std::string message_for_deadlock(const Intent& waiter, const Intent& to_give_up);

Refusal intent_not_found();
Refusal files_are_taken(Overlap overlap, std::string_view next_step);
Refusal not_in_state_to(std::string_view action, const Intent& intent);
Refusal not_the_owner(const Intent& intent);
Refusal name_in_use(std::string_view name);

}  // namespace dibs::rules
