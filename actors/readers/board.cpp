#include "actors/readers/board.hpp"

#include "messages/text.hpp"
#include "rules/contention.hpp"
#include "rules/environment/environment.hpp"
#include "rules/intents/deadlock.hpp"
#include "rules/intents/report.hpp"

namespace dibs::actors {
namespace {

constexpr std::size_t most_spans = 20'000;
constexpr std::size_t most_delays = 100'000;
constexpr std::size_t longest_description = 300;

/// An intent, and the one that it waits for.
using Queued = std::pair<IntentRef, IntentId>;

class Views {
 public:
  Views(Core& core, EnginePort& engine) : core_(core), engine_(engine), now_(engine.now()) {}

  Spans operator()(const GetOverview& /*call*/) const {
    std::vector<Queued> live;
    std::vector<std::vector<IntentId>> deadlocks;
    for (const std::string& name : core_.environment_names()) {
      engine_.run_errand(name, [&](rules::Environment& environment) {
        return collect(environment.queue(), live, deadlocks);
      });
    }
    return {now_, spans_of(std::move(live)), std::move(deadlocks)};
  }

  Spans operator()(const GetTimeline& call) const {
    std::vector<Queued> intents;
    const auto add = [&](IntentRef intent) {
      intents.emplace_back(std::move(intent), IntentId{});
      return intents.size() < most_spans;
    };
    engine_.read([&](persistence::History& history) {
      history.search_intents({{.status = {IntentStatus::queued, IntentStatus::active}}},
                             rules::unborn, add);
      history.search_intents({{}, now_ - from_minutes(call.minutes)}, rules::unborn, add);
      return true;
    });
    const bool is_truncated = intents.size() >= most_spans;
    return {now_, spans_of(std::move(intents)), {}, is_truncated};
  }

  Contention operator()(const GetContention& call) const {
    const Instant since = now_ - from_minutes(call.minutes);
    rules::ContentionTally tally;
    const bool is_truncated = engine_.read([&](persistence::History& history) {
      std::size_t waits = 0;
      std::size_t denials = 0;
      history.search_intents({{.created_after = since}, {}, true}, rules::unborn,
                             [&](const IntentRef& intent) {
                               tally.add_wait(*intent, now_);
                               return ++waits < most_delays;
                             });
      history.denials_since(since, [&](const EditDenied& denial) {
        if (history.find_intent(denial.holder)) tally.add_denial(denial);
        return ++denials < most_delays;
      });
      return std::max(waits, denials) == most_delays;
    });
    Contention contention = tally.worst(call.limit);
    contention.truncated = is_truncated;
    return contention;
  }

  ChangeList operator()(const ListChanges& call) const {
    return engine_.read([&](persistence::History& history) {
      ChangeList list;
      history.changes().newest([&](ChangeRecord change) {
        const auto& verdict = change.acceptance ? change.acceptance : change.violation;
        if (const IntentRef intent = history.find_intent(change.id)) {
          list.changes.push_back({change.id, intent->claimed_by, intent->status,
                                  std::move(change.purpose), intent->created_at, intent->closed_at,
                                  verdict ? std::make_shared<Verdict>(*verdict) : nullptr,
                                  std::move(change.scope)});
        }
        return std::ssize(list.changes) < call.limit;
      });
      return list;
    });
  }

 private:
  static rules::Async<> collect(const rules::Queue& queue, std::vector<Queued>& live,
                                std::vector<std::vector<IntentId>>& deadlocks) {
    for (const auto& [id, intent] : queue.ledger().intents())
      live.emplace_back(intent->record, queue.blocker_of(id));
    auto loops = co_await rules::find_deadlocks(queue.ledger());
    std::ranges::move(loops, std::back_inserter(deadlocks));
  }

  [[nodiscard]] PageItems<Span> spans_of(std::vector<Queued> intents) const {
    std::ranges::sort(intents, {}, [](const Queued& each) { return each.first->id; });
    PageItems<Span> spans;
    spans.reserve(intents.size());
    for (const auto& [intent, blocker] : intents) {
      Span& span =
          spans.emplace_back(Span{intent->id,
                                  intent->status,
                                  intent->claimed_by,
                                  intent->priority,
                                  std::string{shorten(intent->description, longest_description)},
                                  paths_of(intent->files),
                                  {},
                                  intent->created_at,
                                  intent->granted_at,
                                  intent->closed_at,
                                  intent->expires_at});
      if (intent->environment_id != default_environment)
        span.environment_id = intent->environment_id;
      span.owner_gone = rules::gone_mark(*intent, core_.commons().roster, now_);
      if (intent->is_automatic) span.is_automatic = true;
      if (blocker) span.waits_for = blocker;
      span.contested = intent->contested;
    }
    return spans;
  }

  Core& core_;
  EnginePort& engine_;
  Instant now_;
};

}  // namespace

bool is_for_board(const Command& command) {
  return std::visit([]<class Call>(const Call&) { return std::is_invocable_v<Views, Call>; },
                    command);
}

Reply answer_board(const Command& command, Core& core, EnginePort& engine) {
  const auto answer = [&]<class Call>(const Call& call) -> Reply {
    if constexpr (std::is_invocable_v<Views, Call>) return Views{core, engine}(call);
    throw std::logic_error("not a view");
  };
  return std::visit(answer, command);
}

}  // namespace dibs::actors
