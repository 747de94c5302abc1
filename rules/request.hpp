#pragma once

#include <functional>

#include "messages/calls.hpp"
#include "messages/events.hpp"

namespace dibs::rules {

/// What the history holds of something that is not live.
struct Archived {
  IntentId id;
  /// Null if it never existed or was deleted.
  IntentRef intent;
};

/// A call on its way through the engine.
struct Request {
  /// Within bounds, and with tidy paths.
  Command command;
  Caller caller;
  /// Rules only carry it. The journal calls it once the disk has all that the outcome reflects.
  std::function<void(Outcome)> respond;
  /// A rule that needs the history names the id here; the request comes back with the rest filled.
  std::optional<Archived> archived;
};

using RequestRef = std::shared_ptr<Request>;

struct Answer {
  RequestRef request;
  Outcome outcome;
};

/// All that one step of an environment brings about. It is committed as a whole.
struct Decision {
  std::vector<Event> events;
  std::vector<Answer> answers;
  /// To be sent again once their `archived` is filled in.
  std::vector<RequestRef> lookups;
};

/// The step being decided.
struct Turn {
  Instant now;
  Decision decision;
};

}  // namespace dibs::rules
