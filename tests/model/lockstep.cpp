#include "tests/model/lockstep.hpp"

#include <fmt/format.h>

#include "messages/json_writer.hpp"
#include "messages/tools/catalog.hpp"
#include "tests/model/random_calls.hpp"

namespace dibs::test {
namespace {

std::optional<SessionId> session_of(const std::string& agent) {
  const auto& agents = model_agents();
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

std::string describe_plan(const Plan& plan) {
  return std::string{name_of(plan.status)} + to_json(plan.counts, JsonStyle::whole());
}

std::string describe(const Reply& reply, bool is_plan_call = true) {
  const auto in_words = Overloaded{
      [&](const Refusal& refusal) {
        const bool is_detailed = refusal.overlap && !is_plan_call;
        return std::string{name_of(refusal.code)} +
               (is_detailed ? describe_overlap(*refusal.overlap) : "");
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
      [](const Plan& plan) { return describe_plan(plan); },
      [](const PlanWithTasks& plan) {
        return fmt::format("{}\n{}\nready {} critical {}", describe_plan(plan),
                           to_json(plan.tasks, JsonStyle::whole()), fmt::join(plan.ready, ","),
                           fmt::join(plan.critical_path, ","));
      },
      [](const Handout& handout) {
        return to_json(Handout{.task = handout.task, .reason = handout.reason}, JsonStyle::whole());
      },
      [](const auto& other) { return to_json(other, JsonStyle::whole()); },
  };
  return std::visit(in_words, reply);
}

}  // namespace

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

Caller Lockstep::prepare(const Command& command) {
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
  const std::string agent = std::visit(agent_of, command);
  Caller caller = connect(agent);
  if (const auto* add = std::get_if<AddTask>(&command);
      add != nullptr && add->task.assigned_to > "") {
    // Whether importing a task counts as its agent's call is left open, so the agent makes one.
    run(CheckOverlap{.files = {{"a.ts"}}, .claimed_by = add->task.assigned_to});
  }
  return caller;
}

std::string Lockstep::expect(const Command& command, const Reply& engines) {
  const std::optional<Reply> planned = plans_.run(command);
  std::string expected = describe(planned ? *planned : model_.run(command), planned.has_value());
  if (const std::string got = describe(engines, planned.has_value()); got != expected)
    FAIL(tools::all_tools()[command.index()].name << " gave\n"
                                                  << got << "\nand the model\n"
                                                  << expected);
  return expected;
}

void Lockstep::run(const Command& command) {
  const Caller caller = prepare(command);
  expect(command, engine_.run(command, caller).reply);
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

void Lockstep::compare_plans(Engine& engine) {
  const auto ask = [&](Command command) {
    return run_on(engine, std::move(command), {}, engine_.stepper()).reply;
  };
  const auto listed = std::get<PlanPage>(ask(ListPlans{}));
  for (const std::string& id : model_plans()) {
    const Reply reply = ask(GetPlan{id});
    REQUIRE(describe(reply) == describe(plans_.run(GetPlan{id}).value_or(Reply{})));
    const auto* plan = std::get_if<PlanWithTasks>(&reply);
    const auto brief = std::ranges::find(listed.plans, id, &Plan::plan_id);
    REQUIRE((brief != listed.plans.end()) == (plan != nullptr));
    if (plan == nullptr) continue;
    REQUIRE(describe_plan(*brief) == describe_plan(*plan));
    REQUIRE(std::ranges::equal(brief->tasks, plan->tasks, {}, &TaskInBrief::status, &Task::status));
  }
}

bool Lockstep::disturb(std::size_t rarity) {
  const Duration jump = dice_.pick<Duration>({1ms, 20s, 1min, 1min, 3min, 5min, 31min, -2min});
  if (dice_.one_in(rarity)) {
    engine_.restart(jump);
    model_.restart(jump);
    connected_.clear();
  } else if (dice_.one_in(8)) {
    engine_.advance(jump);
    model_.advance(jump);
  } else if (dice_.one_in(25)) {
    disconnect(dice_.pick(model_agents()));
  } else {
    return false;
  }
  return true;
}

Command Lockstep::random_call() {
  return dice_.below(100) < plan_percent_ ? random_plan_call(dice_)
                                          : random_intent_call(dice_, model_);
}

void Lockstep::step() {
  if (!disturb(60)) run(random_call());
  plans_.follow_intents();
  compare_all_intents();
  // Looking keeps a plan in memory, and sorts it afresh, so it must not happen at every step.
  if (dice_.one_in(3)) compare_plans(*engine_);
}

}  // namespace dibs::test
