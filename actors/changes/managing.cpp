#include <fmt/core.h>

#include "actors/changes/calls.hpp"
#include "analysis/git/baseline.hpp"
#include "rules/changes/scope.hpp"
#include "rules/intents/report.hpp"
#include "rules/intents/wording.hpp"

namespace dibs::actors {
namespace {

Result<Managed> managed(Result<Change> change) {
  return change ? Result{Managed{std::move(*change)}} : change.refusal();
}

Change summarise(const ChangeRecord& record, const Intent& intent, Core& core) {
  return {intent.status,
          intent.status == IntentStatus::active && record.baseline,
          intent.id,
          intent.claimed_by,
          record.scope,
          record.purpose,
          as_utf8(record.root),
          intent.expires_at,
          rules::gone_mark(intent, core.commons().roster, core.clock().now())};
}

std::vector<Change> list_live(EnginePort& engine) {
  return engine.read([&](persistence::History& history) {
    std::vector<Change> changes;
    for (const IntentId id : history.open_changes()) {
      if (const auto record = history.changes().find(id))
        changes.push_back(summarise(*record, *history.find_intent(id), engine.core()));
    }
    return changes;
  });
}

Refusal needs_an_id(ChangeAction action) {
  return bad_argument("intent_id", fmt::format("is required for action {}.", name_of(action)));
}

}  // namespace

bool needs_no_files(const ManageChange& call) {
  return call.action == ChangeAction::list_workspace || call.action == ChangeAction::get ||
         call.action == ChangeAction::renew;
}

void manage_without_files(const rules::RequestRef& request, Core& core) {
  const auto& call = std::get<ManageChange>(request->command);
  EnginePort engine{core, request->caller};
  if (call.action == ChangeAction::list_workspace)
    return core.finish(*request, {Managed{.changes = list_live(engine)}});
  if (!call.intent_id) return core.finish(*request, {needs_an_id(call.action)});
  Controlled change = read_change(engine, *call.intent_id);
  if (!change.record || !change.intent) return core.finish(*request, {change_not_found()});

  UpdateIntent renewal{.id = *call.intent_id, .auto_expire = true};
  if (call.ttl_seconds) renewal.max_auto_expire_minutes = *call.ttl_seconds / 60;
  engine.call_then(call.action == ChangeAction::renew ? Command{renewal} : GetIntent{renewal.id},
                   [&core, request, record = std::move(*change.record)](Outcome&& outcome) {
                     if (const auto* intent = std::get_if<IntentReply>(&outcome.reply))
                       outcome.reply = Managed{summarise(record, *intent, core)};
                     core.finish(*request, std::move(outcome));
                   });
}

Result<Managed> ChangeCalls::run(const ManageChange& call) {
  if (call.action == ChangeAction::queue || call.action == ChangeAction::declare)
    return managed(run(StartChange{call}));
  if (!call.intent_id) return needs_an_id(call.action);
  const IntentId id = *call.intent_id;
  if (call.action == ChangeAction::promote) return managed(promote(id));
  if (call.action == ChangeAction::check) {
    auto verdict = finish({.intent_id = id, .strictness = call.strictness}, true);
    return verdict ? Result{Managed{.verdict = std::move(*verdict)}} : verdict.refusal();
  }
  const Controlled change = read_change(engine_, id);
  if (!change.record || !change.intent) return change_not_found();
  return managed(call.action == ChangeAction::recover
                     ? recover(call, *change.record, *change.intent)
                     : clear(call, *change.record, *change.intent));
}

std::vector<std::string> ChangeCalls::edited_files(const ChangeRecord& record, Identity agent) {
  if (!record.baseline || !std::filesystem::exists(root_)) return {};
  const analysis::Snapshot now = workspace_.worktree().snapshot();
  const auto changed =
      analysis::unedited(workspace_.worktree(), *record.baseline, now).differences(now);
  std::vector<std::string> own =
      rules::sort_paths(changed, record, {}, {}, other_holders(record, record.baseline->at, now),
                        agent)
          .own;
  std::ranges::transform(own, own.begin(), as_utf8);
  return own;
}

Result<Change> ChangeCalls::clear(const StartChange& call, const ChangeRecord& record,
                                  const IntentRecord& intent) {
  std::vector<std::string> left_behind = edited_files(record, intent.identity);
  const auto cancelled =
      engine_.call(CancelIntent{intent.id, call.agent.value_or(intent.claimed_by)});
  if (!cancelled) return cancelled.refusal();
  Change change = summarise(record, *cancelled, shared_.core);
  if (!left_behind.empty())
    change.next_step =
        "These edits are still on disk, and now unclaimed. Revert those that you made and do not "
        "want.";
  change.edited_files = std::move(left_behind);
  return change;
}

Result<Change> ChangeCalls::recover(const StartChange& call, ChangeRecord record,
                                    const IntentRecord& intent) {
  if (record.successor) {
    return Refusal{Code::wrong_state, fmt::format("{} has been recovered already, as {}. If that "
                                                  "was you, go on with that intent_id.",
                                                  record.id.text(), record.successor->text())};
  }
  const bool has_expired = intent.status == IntentStatus::expired;
  if (!has_expired && !is_live(intent.status)) return rules::not_in_state_to("recover", intent);
  if (!has_expired && shared_.core.commons().roster.gone_at(intent.claimed_by) > engine_.now()) {
    return Refusal{
        Code::not_owner,
        fmt::format("{} is still at work on {}. Queue for its files with start_controlled_change.",
                    intent.claimed_by, intent.id.text())};
  }

  ChangeRecord heir = record;
  heir.named_agent = call.agent;
  heir.session = engine_.caller().session;
  heir.has_recorded_recovery = !has_expired;
  const auto take_over = [&]() -> Result<Change> {
    StartChange again = call;
    again.priority = call.priority.value_or(intent.priority);
    again.ttl_seconds = call.ttl_seconds.value_or(intent.max_auto_expire_minutes * 60);
    if (has_expired) return open(again, heir);
    // A task's intent keeps its agent's name, which the task bears too.
    rules::InnerTerms terms{
        {written(heir)}, intent.task ? intent.claimed_by : call.agent.value_or(intent.claimed_by)};
    const auto taken = engine_.call(
        UpdateIntent{.id = intent.id, .files = intent.files, .auto_expire = true}, terms);
    return taken ? proceed(heir, *taken, false) : taken.refusal();
  };
  Result<Change> change = take_over();
  if (!change) return change;

  change->edited_files = edited_files(record, intent.identity);
  if (record.has_recorded_recovery && !has_expired) return change;
  if (has_expired) {
    record.successor = change->intent_id;
    shared_.core.commons().open_changes.remove(record.id);
  }
  const std::string statement = fmt::format("A change of {} was left unfinished, and recovered: {}",
                                            intent.claimed_by, record.purpose);
  const std::vector<std::string> subjects = rules::allowed_paths(record.scope);
  record_incident({written(has_expired ? std::move(record)
                                       : read_change(engine_, intent.id).record.value_or(heir))},
                  statement, subjects, change->agent);
  return change;
}

}  // namespace dibs::actors
