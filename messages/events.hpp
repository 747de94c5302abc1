#pragma once

#include "messages/caller.hpp"
#include "messages/intents/events.hpp"

namespace dibs {

/// What a call changed: a repeat of the call gets this, in its present state.
struct Subject {
  std::optional<IntentId> intent;
};
BOOST_DESCRIBE_STRUCT(Subject, (), (intent))

/// A call that its sender may repeat has changed something.
struct CallRemembered {
  static constexpr std::string_view event_type = "call_remembered";
  RetryKey key;
  Instant at;
  Subject subject;
};
BOOST_DESCRIBE_STRUCT(CallRemembered, (), (key, at, subject))

/// One entry of the journal.
using Event = std::variant<IntentEvent, CallRemembered>;

}  // namespace dibs
