#pragma once

#include "messages/intents/values.hpp"

/// What can happen to an intent. The order of fields and alternatives is the stored format.
namespace dibs {

/// Made, as active or as queued.
struct IntentCreated {
  static constexpr std::string_view event_type = "intent_created";
  IntentRef intent;
};
BOOST_DESCRIBE_STRUCT(IntentCreated, (), (intent))

struct IntentUpdated {
  static constexpr std::string_view event_type = "intent_updated";
  IntentRef intent;
  /// Set if it was not its owner.
  std::optional<std::string> by;
};
BOOST_DESCRIBE_STRUCT(IntentUpdated, (), (intent, by))

/// Its turn came.
struct IntentGranted {
  static constexpr std::string_view event_type = "intent_granted";
  IntentId id;
  Instant at;
  std::uint64_t fence{};
  /// A call was waiting on it.
  bool picked_up{};
};
BOOST_DESCRIBE_STRUCT(IntentGranted, (), (id, at, fence, picked_up))

struct IntentPickedUp {
  static constexpr std::string_view event_type = "intent_picked_up";
  IntentId id;
  Instant at;
};
BOOST_DESCRIBE_STRUCT(IntentPickedUp, (), (id, at))

struct IntentClosed {
  static constexpr std::string_view event_type = "intent_closed";
  IntentId id;
  Instant at;
  IntentStatus status{};
  std::optional<std::string> by;
  std::optional<ExpiryReason> reason;
};
BOOST_DESCRIBE_STRUCT(IntentClosed, (), (id, at, status, by, reason))

struct IntentDeleted {
  static constexpr std::string_view event_type = "intent_deleted";
  IntentId id;
  Instant at;
};
BOOST_DESCRIBE_STRUCT(IntentDeleted, (), (id, at))

using IntentEvent = std::variant<IntentCreated, IntentUpdated, IntentGranted, IntentPickedUp,
                                 IntentClosed, IntentDeleted>;

}  // namespace dibs
