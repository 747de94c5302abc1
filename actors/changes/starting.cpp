#include <fmt/core.h>

#include <random>

#include "actors/changes/calls.hpp"
#include "analysis/git/baseline.hpp"
#include "analysis/git/git.hpp"
#include "analysis/project/reach.hpp"
#include "analysis/settings.hpp"
#include "rules/changes/scope.hpp"
#include "rules/guards/wording.hpp"
#include "rules/intents/wording.hpp"

namespace dibs::actors {
namespace {

constexpr double default_ttl_seconds = 3600;
constexpr std::size_t others_listed = 5;
constexpr int memories_listed = 5;

std::vector<OtherWork> others_in(const std::vector<OverlappingIntent>& intents,
                                 bool only_blocking) {
  std::vector<OtherWork> others;
  for (const OverlappingIntent& other : intents) {
    if (others.size() == others_listed || (only_blocking && !other.blocking)) break;
    others.push_back({other.intent_id, other.claimed_by, other.status, other.description,
                      other.files, other.owner_gone});
  }
  return others;
}

void set_limits(ChangeRecord& record, const StartChange& call) {
  record.strictness = call.strictness.value_or(record.strictness);
  if (call.max_lines) record.max_lines = call.max_lines;
}

}  // namespace

Result<Change> ChangeCalls::run(StartChange call) {
  if (auto& scope = call.scope) {
    for (const auto& [paths, field] : {std::pair<std::vector<std::string>*, const char*>{
                                           &scope->allowed_files, "scope.allowed_files"},
                                       {&scope->allowed_related, "scope.allowed_related"},
                                       {&scope->forbidden, "scope.forbidden"}}) {
      if (auto problem = resolve(*paths, field)) return *problem;
    }
    if (rules::allowed_paths(*scope).size() > limits::entries) {
      return bad_argument("scope", fmt::format("is past the limit of {} entries.", limits::entries),
                          Code::limit);
    }
  }
  if (!call.intent_id && !call.scope)
    return bad_argument("scope", "is required: list the paths that you will edit.");
  if (!call.intent_id && !call.intent)
    return bad_argument("intent", "is required: say why you make this change.");

  Controlled known = call.intent_id ? read_change(engine_, *call.intent_id)
                                    : find_own_change(call, call.scope.value_or(Scope{}));
  if (call.intent_id && !known.intent) return change_not_found();
  if (!known.record) {
    // A change that could never get its baseline must not take its files.
    if (const auto settings = analysis::read_settings(root_); !settings) return settings.refusal();
    known.record = {.id = call.intent_id.value_or(IntentId{}),
                    .root = root_,
                    .named_agent = call.agent,
                    .session = engine_.caller().session,
                    .purpose = call.intent.value_or(known.intent ? known.intent->description : "")};
    if (known.intent && !call.scope) known.record->scope = rules::scope_of(known.intent->files);
  }
  set_limits(*known.record, call);
  if (call.scope) {
    leave_out_others_edits(*known.record, *call.scope);
    known.record->scope = rules::widened(std::move(known.record->scope), *call.scope);
  }
  return known.intent ? widen(call, std::move(*known.record), *known.intent)
                      : open(call, std::move(*known.record));
}

Controlled ChangeCalls::find_own_change(const StartChange& call, const Scope& scope) {
  const auto session = engine_.caller().session;
  const Identity identity = engine_.caller().identity;
  const bool goes_by_connection = !call.agent && identity.self == 0;
  if (goes_by_connection && !session) return {};
  return engine_.read([&](persistence::History& history) {
    Controlled widest;
    for (const IntentId id : history.open_changes()) {
      auto record = history.changes().find(id);
      if (!record || record->root != root_ || !rules::repeats_all_of(scope, record->scope))
        continue;
      const IntentRef intent = history.find_intent(id);
      const bool is_callers = goes_by_connection
                                  ? !record->named_agent && record->session == session
                              : call.agent ? record->named_agent == call.agent
                                           : identity.is(intent->identity);
      if (!is_callers) continue;
      // Sub-agents share a connection: one with the same files and another purpose is someone else.
      if (goes_by_connection && rules::repeats_all_of(record->scope, scope) &&
          call.intent != record->purpose)
        continue;
      if (!widest.record || rules::repeats_all_of(record->scope, widest.record->scope))
        widest = {std::move(record), intent};
    }
    return widest;
  });
}

Result<Change> ChangeCalls::open(const StartChange& call, ChangeRecord record) {
  const Files files = rules::entries_for(record.scope);
  shared_.core.fresh_edits().note(files, root_);
  const auto intent = engine_.call(CreateIntent{
      .files = files,
      .description = record.purpose,
      .claimed_by = call.agent.value_or(fmt::format("change-{:08x}", std::random_device{}())),
      .priority = call.priority.value_or(Intent{}.priority),
      .auto_expire = true,
      .max_auto_expire_minutes = call.ttl_seconds.value_or(default_ttl_seconds) / 60,
      .on_conflict = call.on_conflict});
  if (!intent) return intent.refusal();
  // A repeated call gets the intent that it made before.
  if (auto earlier = read_change(engine_, intent->id).record)
    return proceed(std::move(*earlier), *intent, false);
  record.id = intent->id;
  try {
    return proceed(std::move(record), *intent, true);
  } catch (const analysis::GitError&) {
    engine_.call(CancelIntent{intent->id, intent->claimed_by});
    throw;
  }
}

Result<Change> ChangeCalls::widen(const StartChange& call, ChangeRecord record,
                                  const IntentRecord& intent) {
  if (!is_live(intent.status)) return rules::not_in_state_to("go on with", intent);
  if (call.agent && call.agent != intent.claimed_by &&
      !engine_.caller().identity.is(intent.identity)) {
    return Refusal{
        Code::not_owner,
        fmt::format("{} belongs to {}. Start a change of your own; if they are gone, take theirs "
                    "over with manage_change_intent, action recover.",
                    intent.id.text(), intent.claimed_by)};
  }
  UpdateIntent update{.id = intent.id, .priority = call.priority};
  if (Files files = rules::entries_for(record.scope, intent.files); files != intent.files) {
    if (files.size() > limits::entries)
      return bad_argument("scope",
                          fmt::format("would pass the limit of {} entries.", limits::entries),
                          Code::limit);
    shared_.core.fresh_edits().note(files, root_);
    update.files = std::move(files);
  }
  if (call.ttl_seconds)
    std::tie(update.auto_expire, update.max_auto_expire_minutes) =
        std::pair{true, *call.ttl_seconds / 60};
  rules::InnerTerms terms{.riders = {written(record)}};
  const auto updated = engine_.call(std::move(update), terms);
  if (updated) return proceed(std::move(record), *updated, false);
  if (const auto& overlap = updated.refusal().overlap) {
    return rules::files_are_taken(
        *overlap,
        "The change keeps the scope that it had. Finish it, and start another for the rest.");
  }
  return updated.refusal();
}

Result<Change> ChangeCalls::promote(IntentId id) {
  auto record = read_change(engine_, id).record;
  const auto intent = engine_.call(WaitForIntent{id, 0});
  if (!record || !intent) return change_not_found();
  return proceed(std::move(*record), *intent, false);
}

Result<Change> ChangeCalls::proceed(ChangeRecord record, const IntentReply& intent,
                                    bool is_unwritten) {
  if (!intent.overlap) return rules::not_in_state_to("go on with", intent);
  shared_.core.commons().open_changes.add(intent.id);
  Change change{intent.status, intent.status == IntentStatus::active, intent.id, intent.claimed_by,
                record.scope};
  if (!change.edit_allowed) {
    if (!std::exchange(record.has_queued, true) || is_unwritten) engine_.write({written(record)});
    change.blocked_by = others_in(intent.overlap->overlapping_intents, true);
    change.next_step = intent.deadlock.empty() ? rules::message_for_queued_change(*intent.overlap)
                                               : intent.overlap->message;
    return change;
  }

  const analysis::ProjectRef project = analyse();
  if (!record.baseline) {
    auto settings = analysis::read_settings(root_);
    if (!settings) return settings.refusal();
    workspace_.keep_contents(project->snapshot(),
                             rules::PathSet{rules::allowed_paths(record.scope)});
    record.baseline = analysis::take_baseline(workspace_.worktree(), project->snapshot());
    record.baseline->settings = std::move(*settings);
    if (record.has_queued) date_back(*record.baseline, intent.granted_at.value_or(never));
    is_unwritten = true;
  }
  if (is_unwritten) engine_.write({written(record)});
  describe_surroundings(change, record, intent, record.baseline->settings, *project);
  change.next_step = "Edit within the scope, then call finish_controlled_change.";
  change.behind = intent.behind;
  if (!change.behind.empty())
    change.next_step = rules::merge_first(change.behind) + ' ' + *change.next_step;
  return change;
}

void ChangeCalls::describe_surroundings(Change& change, const ChangeRecord& record,
                                        const Intent& intent, const Settings& settings,
                                        const analysis::Project& project) {
  const rules::PathSet scope{rules::allowed_paths(record.scope)};
  analysis::Reach reach = analysis::reach_of(project, scope);
  // At the highest level, every other intent on these files is in the way.
  CheckOverlap nearby{.environment_id = intent.environment_id, .claimed_by = intent.claimed_by};
  for (const std::string& path : reach.neighbours) {
    if (nearby.files.size() < limits::entries && is_utf8(path) && rules::is_plain(path))
      nearby.files.push_back({path, level::major});
  }
  if (const auto overlap =
          nearby.files.empty() ? Result{Overlap{}} : engine_.call(std::move(nearby))) {
    reach.radius.nearby_work = others_in(overlap->overlapping_intents, false);
  }

  const Strictness strictness = rules::strictness_of(record, settings);
  const Thresholds& most = settings.thresholds;
  change.run_id = project.snapshot().run_id();
  change.blast_radius = std::move(reach.radius);
  change.budget = {strictness,
                   rules::gates_under(strictness),
                   {most.complexity - reach.worst.complexity, most.coupling - reach.worst.coupling,
                    most.cohesion - reach.worst.cohesion},
                   rules::max_lines_of(record, settings)};
  change.memory = recall({.scope = scope.spellings(), .max_records = memories_listed}, project,
                         reach.neighbours)
                      .records;
}

}  // namespace dibs::actors
