#include "tests/model/lockstep.hpp"

#include <fmt/format.h>

#include "messages/json.hpp"

namespace dibs::test {
namespace {

/// The first two have stdio connections.
const std::vector<std::string> agents{"ann", "bob", "cy", "dee", "eve"};

std::optional<SessionId> session_of(const std::string& agent) {
  const auto number =
      static_cast<std::uint64_t>(std::ranges::find(agents, agent) - agents.begin()) + 1;
  return number <= 2 ? std::optional{SessionId{number}} : std::nullopt;
}

std::string describe_overlap(const Overlap& overlap) {
  std::set<std::string> others;
  for (const OverlappingIntent& other : overlap.overlapping_intents) {
    others.insert(fmt::format("{} {} {}", other.intent_id.text(), other.blocking,
                              fmt::join(other.files, ",")));
  }
  const bool is_cut = overlap.more_overlaps || others.size() > limits::overlaps_listed;
  return fmt::format("overlap={} proceed={} blocked={} others={}", overlap.has_overlap,
                     overlap.can_proceed, fmt::join(overlap.blocked_files, ","),
                     is_cut ? "many" : fmt::to_string(fmt::join(others, "; ")));
}

/// Fences are compared apart, by their order, which is all that is promised of them.
std::string describe_intent(Intent intent) {
  if (intent.fence) intent.fence = 0;
  return to_json(intent, JsonStyle::whole());
}

std::string describe(const Reply& reply) {
  const auto in_words = Overloaded{
      [](const Refusal& refusal) {
        return std::string{name_of(refusal.code)} +
               (refusal.overlap ? describe_overlap(*refusal.overlap) : "");
      },
      [](const IntentReply& intent) {
        return describe_intent(intent) + (intent.overlap ? describe_overlap(*intent.overlap) : "") +
               to_json(intent.deadlock, JsonStyle::whole());
      },
      [](const Overlap& overlap) { return describe_overlap(overlap); },
      [](const IntentPage& page) {
        std::string text;
        for (const Intent& intent : page.intents) text += describe_intent(intent);
        return text;
      },
      [](const auto& other) { return to_json(other, JsonStyle::whole()); },
  };
  return std::visit(in_words, reply);
}

}  // namespace

IntentId Lockstep::random_id() {
  std::vector<IntentId> live;
  for (const auto& record : model_.records()) {
    if (is_live(record.status) && !record.is_deleted) live.push_back(record.id);
  }
  if (!live.empty() && !dice_.one_in(8)) return dice_.pick(live);
  return {static_cast<std::uint64_t>(dice_.below(model_.records().size() + 2))};
}

Command Lockstep::random_command() {
  const std::string agent = dice_.pick(agents);
  const std::string environment = dice_.one_in(6) ? "other" : default_environment;
  const IntentId id = random_id();
  const bool is_known = id && id.value <= model_.records().size();
  const std::string closer =
      is_known && !dice_.one_in(5) ? model_.records()[id.value - 1].claimed_by : agent;
  const int priority = dice_.pick<int>({1, 4, 5, 5, 5, 6, 10});
  const double minutes = dice_.pick<double>({0.5, 2, 7, 45});
  switch (dice_.below(20)) {
    case 0:
    case 1:
      return UpdateIntent{.id = id,
                          .files = dice_.maybe(2, dice_.files()),
                          .priority = dice_.maybe(2, priority),
                          .auto_expire = dice_.maybe(4, dice_.one_in(2)),
                          .max_auto_expire_minutes = dice_.maybe(4, minutes)};
    case 2: return GetIntent{id};
    case 3: return WaitForIntent{id, 0};
    case 4: return GetBlocked{id};
    case 5:
      return CheckOverlap{dice_.files(), environment, dice_.maybe(2, id), dice_.maybe(2, agent),
                          dice_.maybe(2, priority)};
    case 6: return DeleteIntent{id};
    case 7:
    case 8:
    case 9: return CancelIntent{id, closer, dice_.one_in(4)};
    case 10:
    case 11:
    case 12: return CompleteIntent{id, closer, dice_.one_in(4)};
    default:
      return CreateIntent{.files = dice_.files(),
                          .description = "work",
                          .claimed_by = agent,
                          .environment_id = environment,
                          .priority = priority,
                          .auto_expire = dice_.one_in(3),
                          .max_auto_expire_minutes = minutes,
                          .on_conflict = dice_.one_in(6) ? OnConflict::fail : OnConflict::queue};
  }
}

Caller Lockstep::connect(const std::string& agent) {
  const auto session = session_of(agent);
  if (session && connected_.insert(agent).second) {
    engine_->open_session(*session);
    model_.set_connected(agent, true);
  }
  return {.session = session};
}

void Lockstep::disconnect(const std::string& agent) {
  if (connected_.erase(agent) == 0) return;
  engine_->close_session(session_of(agent).value_or(SessionId{}));
  model_.set_connected(agent, false);
}

void Lockstep::run(const Command& command) {
  const auto agent_of = [&]<class Call>(const Call& call) -> std::string {
    if constexpr (requires { call.closed_by; }) return call.closed_by;
    if constexpr (requires { call.claimed_by; })
      return std::optional<std::string>{call.claimed_by}.value_or("");
    if constexpr (requires { call.id; }) {
      if (call.id && call.id.value <= model_.records().size())
        return model_.records()[call.id.value - 1].claimed_by;
    }
    return "";
  };
  const Caller caller = connect(std::visit(agent_of, command));
  CAPTURE(command.index());
  const Reply engines = engine_.run(command, caller).reply;
  REQUIRE(describe(engines) == describe(model_.run(command)));
}

void Lockstep::compare_all_intents() {
  std::vector<Intent> engines;
  for (ListIntents list{.limit = limits::page_items};;) {
    IntentPage page = engine_.call(list);
    engines.insert(engines.begin(), page.intents.rbegin(), page.intents.rend());
    if (!(list.cursor = page.next_cursor)) break;
  }
  std::size_t next = 0;
  for (const auto& record : model_.records()) {
    if (record.is_deleted) continue;
    const Intent& intent = engines.at(next++);
    Intent expected = model_.shown(record);
    if (record.fence && intent.fence) {
      auto& known = engine_fence_of_[record.environment_id];
      const auto place = known.emplace(*record.fence, *intent.fence).first;
      expected.fence = place->second;
      if (place != known.begin() && std::prev(place)->second >= place->second)
        FAIL("a fence went back");
      if (std::next(place) != known.end() && std::next(place)->second <= place->second)
        FAIL("a fence went back");
    }
    if (intent != expected)
      REQUIRE(to_json(intent, JsonStyle::whole()) == to_json(expected, JsonStyle::whole()));
  }
  REQUIRE(next == engines.size());
}

void Lockstep::step() {
  const Duration jump = dice_.pick<Duration>({1ms, 20s, 1min, 1min, 3min, 5min, 31min, -2min});
  if (dice_.one_in(60)) {
    engine_.restart(jump);
    model_.restart(jump);
    connected_.clear();
  } else if (dice_.one_in(8)) {
    engine_.advance(jump);
    model_.advance(jump);
  } else if (dice_.one_in(25)) {
    disconnect(dice_.pick(agents));
  } else {
    run(random_command());
  }
  compare_all_intents();
}

}  // namespace dibs::test
