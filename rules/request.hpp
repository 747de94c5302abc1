#pragma once

#include <functional>

#include "messages/calls.hpp"
#include "messages/events.hpp"
#include "rules/async.hpp"
#include "rules/plan_homes.hpp"

namespace dibs::rules {

/// What the history holds of something that is not live.
struct Archived {
  IntentId id;
  /// Null if it never existed or was deleted.
  IntentRef intent;
};

struct ArchivedPlan {
  std::string id;
  PlanHomes::Stamp read_at{};
  /// Null if there is no such plan.
  std::shared_ptr<WholePlan> plan;
};

class Environment;

/// What only the engine's own calls can ask for.
struct InnerTerms {
  /// Taken from here and committed with the call's events, if it has any.
  std::vector<Event> riders;
  /// With an update: the agent that owns the intent from now on, through this call's connection.
  std::optional<std::string> heir;
  /// A step that is taken in place of the command, which then only names the environment.
  std::function<Async<>(Environment&)> errand;
};

/// A call on its way through the engine.
struct Request {
  Request(Command&& command, Caller&& caller, std::function<void(Outcome&&)>&& respond)
      : command(std::move(command)), caller(std::move(caller)), respond(std::move(respond)) {}

  /// Within bounds, and with tidy paths.
  Command command;
  Caller caller;
  /// Rules only carry it. The journal calls it once the disk has all that the outcome reflects.
  std::function<void(Outcome&&)> respond;
  /// A rule that needs the history names the id here; the request comes back with the rest filled.
  std::optional<Archived> archived;
  std::optional<ArchivedPlan> archived_plan;
  /// Set once a `claim_next` has been parked.
  std::optional<Instant> waits_until;
  InnerTerms* inner = nullptr;
};

using RequestRef = std::shared_ptr<Request>;

/// A call's reply; empty if the call was parked or sent to the history.
using MaybeReply = std::optional<Reply>;

template <class T>
Reply as_reply(Result<T> result) {
  return result ? Reply{std::move(*result)} : result.refusal();
}

struct Answer {
  Answer(RequestRef request, Reply&& reply)
      : request(std::move(request)), outcome{std::move(reply)} {}

  RequestRef request;
  Outcome outcome;
};

/// All that one step of an environment brings about. It is committed as a whole.
struct Decision {
  std::vector<Event> events;
  std::vector<Answer> answers;
  /// To be sent again once their `archived` is filled in.
  std::vector<RequestRef> lookups;
  /// The ids of plans that have left memory, to be given up once the journal has the events.
  std::vector<std::string> departed_plans;
};

/// What one environment had in memory when the engine last ran.
struct Restored {
  /// Oldest first.
  std::vector<IntentRef> intents;
  /// Those with a running task.
  std::vector<WholePlan> plans;
};

/// The step being decided.
struct Turn {
  Instant now;
  Decision decision;
};

}  // namespace dibs::rules
