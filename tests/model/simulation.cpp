#include "tests/model/simulation.hpp"

#include <boost/container_hash/hash.hpp>

#include <fstream>

#include "analysis/git/git.hpp"
#include "tests/model/random_calls.hpp"

namespace dibs::test {
namespace {

constexpr std::uint64_t commands_in_a_life = 300;
constexpr std::size_t largest_burst = 8;

}  // namespace

Simulation::Simulation(unsigned seed, Counts& counts)
    : SimulatedMachine(seed),
      Lockstep(seed, seed % 2 == 0 ? 0 : 60,
               {.system = &scheduler.actors(),
                .storage_environment = disk.environment(),
                .stepper = &scheduler}),
      counts_(counts),
      has_two_environments_(seed % 5 == 0),
      has_changes_(seed % 47 == 1) {
  if (!has_changes_) return;
  analysis::run_git(engine_.root(), {{"init", "-q", "--template="}});
  std::ofstream{engine_.root() / ".gitignore"} << ".dibs\n";
}

void Simulation::live() {
  for (const std::uint64_t end = counts_.commands + commands_in_a_life; counts_.commands < end;) {
    if (has_changes_ && dice_.one_in(6)) {
      advance_a_change();
    } else if (!disturb(has_two_environments_ ? 400 : 150)) {
      burst();
    }
    plans_.follow_intents();
    if (dice_.one_in(has_two_environments_ ? 40 : 12)) {
      compare_all_intents();
      compare_plans(*engine_);
    }
  }
  compare_all_intents();
  compare_plans(*engine_);
}

Command Simulation::next_command() {
  Command command = random_call();
  std::visit(
      [this]<class Call>(Call& call) {
        if constexpr (std::is_same_v<Call, CreateIntent> || std::is_same_v<Call, CheckOverlap> ||
                      std::is_same_v<Call, CreatePlan>) {
          if (!has_two_environments_) call.environment_id = default_environment;
        }
        // Either answer would be right for an intent that the same burst is still making.
        if constexpr (requires { call.id; }) {
          if (call.id.value > model_.records().size()) call.id.value += largest_burst;
        }
      },
      command);
  return command;
}

std::optional<IntentId> Simulation::choose_waiter() {
  std::vector<IntentId> queued;
  for (const auto& record : model_.records()) {
    if (record.status == IntentStatus::queued && !record.is_deleted) queued.push_back(record.id);
  }
  return queued.empty() ? std::nullopt : dice_.maybe(3, dice_.pick(queued));
}

void Simulation::burst() {
  std::vector<std::pair<Command, Caller>> calls;
  for (int count = has_two_environments_ ? 1 : 1 + dice_.below(largest_burst); count > 0; --count) {
    Command command = next_command();
    // A call that needs the history is heard before it is answered, which could revive its agent
    // sooner than the order of replies says.
    const auto speaker = std::visit(
        [](const auto& call) -> std::optional<std::string> {
          if constexpr (requires { call.closed_by; }) return call.closed_by;
          if constexpr (requires { call.agent_id; }) return call.agent_id;
          return std::nullopt;
        },
        command);
    if (speaker && !has_two_environments_ && model_.knows(*speaker) && model_.is_gone(*speaker))
      run(CheckOverlap{.files = {{"a.ts"}}, .claimed_by = speaker});
    calls.emplace_back(command, prepare(command));
  }

  struct Answer {
    Command command;
    Reply reply;
  };
  const auto answers = std::make_shared<std::vector<Answer>>();
  const auto submit = [&](const Command& command, Caller caller) {
    engine_->submit(command, std::move(caller), [answers, command](Outcome outcome) {
      answers->push_back({command, std::move(outcome.reply)});
    });
  };

  std::stop_source waiting;
  const auto waiter = choose_waiter();
  if (waiter) {
    run(WaitForIntent{*waiter, 0});
    Caller caller = prepare(WaitForIntent{*waiter});
    caller.listening = waiting.get_token();
    submit(WaitForIntent{*waiter, limits::wait_seconds}, caller);
    scheduler.run_until_idle();
    ++counts_.waits;
  }

  const bool loses_power = dice_.one_in(has_two_environments_ ? 500 : 120);
  if (loses_power) disk.schedule(Fault::power_cut, dice_.below(4));
  for (auto& [command, caller] : calls) {
    submit(command, std::move(caller));
    for (int steps = dice_.below(6); steps > 0; --steps) scheduler.step();
  }
  scheduler.run_until_idle();
  waiting.request_stop();

  bool was_woken = false;
  std::size_t answered = 0;
  for (const auto& [command, reply] : std::exchange(*answers, {})) {
    const auto* wait = std::get_if<WaitForIntent>(&command);
    const bool is_the_wait = wait != nullptr && wait->timeout_seconds > 0;
    const auto* refusal = std::get_if<Refusal>(&reply);
    was_woken = was_woken || is_the_wait;
    answered += is_the_wait ? 0 : 1;
    if (refusal != nullptr && refusal->code == Code::unavailable && disk.has_struck()) continue;
    // A grant that a call waits for is picked up at once.
    is_the_wait ? void(model_.run(GetIntent{wait->id}))
                : boost::hash_combine(counts_.digest, expect(command, reply));
    plans_.follow_intents();
  }
  REQUIRE(answered == calls.size());
  counts_.commands += answered;
  if (waiter && !was_woken) {
    const auto& record = model_.records()[waiter->value - 1];
    REQUIRE((record.status == IntentStatus::queued && !record.is_deleted));
  }
  if (loses_power) cut_power();
}

void Simulation::cut_power() {
  disk.schedule(Fault::power_cut, 0);
  engine_.stop();
  disk.reboot();
  engine_.restart();
  // After a crash nobody can tell who has called.
  for (const std::string& agent : model_agents()) model_.hear_from(agent);
  model_.restart({});
  connected_.clear();
  plans_.follow_intents();
  compare_all_intents();
  compare_plans(*engine_);
  ++counts_.power_cuts;
}

void Simulation::advance_a_change() {
  const std::string agent = model_agents()[2 + dice_.below(3)];
  IntentId& id = change_of_[agent];
  ++counts_.commands;
  if (!id || !is_live(model_.records()[id.value - 1].status) ||
      model_.records()[id.value - 1].is_deleted) {
    const std::string path = dice_.pick(model_paths());
    const Change change = engine_.call(
        StartChange{.scope = Scope{{path}}, .intent = "work", .agent = agent, .ttl_seconds = 420});
    const auto claim =
        std::get<IntentReply>(model_.run(CreateIntent{.files = {{path}},
                                                      .description = "work",
                                                      .claimed_by = agent,
                                                      .auto_expire = true,
                                                      .max_auto_expire_minutes = 7}));
    id = change.intent_id;
    REQUIRE(std::pair{id, change.edit_allowed} ==
            std::pair{claim.id, claim.status == IntentStatus::active});
    return;
  }

  const bool may_edit = engine_.call(ManageChange{{.intent_id = id}, ChangeAction::promote})
                            .change.value_or(Change{})
                            .edit_allowed;
  REQUIRE(may_edit ==
          (std::get<IntentReply>(model_.run(WaitForIntent{id, 0})).status == IntentStatus::active));
  const std::filesystem::path stray = engine_.root() / "stray.bin";
  const bool strays = dice_.one_in(3);
  if (strays) std::ofstream{stray} << "edit\n";
  const Verdict verdict = engine_.call(FinishChange{id});
  std::filesystem::remove(stray);
  REQUIRE(verdict.status == (!may_edit ? VerdictStatus::unverified
                             : strays  ? VerdictStatus::violated
                                       : VerdictStatus::accepted));
  if (verdict.status == VerdictStatus::accepted) model_.run(CompleteIntent{id, agent});
  ++counts_.changes;
}

}  // namespace dibs::test
