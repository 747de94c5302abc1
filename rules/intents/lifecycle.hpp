#pragma once

#include "messages/intents/events.hpp"

namespace dibs::rules {

IntentId subject_of(const IntentEvent& event);

inline bool ends_intent(const IntentEvent& event) {
  return std::holds_alternative<IntentClosed>(event) ||
         std::holds_alternative<IntentDeleted>(event);
}

/// The intent after `event`; null once it is deleted. This is the only code that changes an
/// intent, for the live state and for the history alike. `before` is null only for a creation.
IntentRef evolve(const IntentRef& before, const IntentEvent& event);

/// When an intent whose time starts at `start` expires, if it does.
std::optional<Instant> expiry_from(const Intent& intent, Instant start);

}  // namespace dibs::rules
