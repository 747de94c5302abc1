#include <fmt/format.h>

#include "actors/changes/calls.hpp"
#include "analysis/git/baseline.hpp"
#include "analysis/project/moves.hpp"
#include "analysis/receipts/receipt.hpp"
#include "rules/changes/scope.hpp"

namespace dibs::actors {
namespace {

Verdict not_active(const Intent& intent) {
  std::string_view next_step = "Its intent has ended, so nothing was checked. Start a new change.";
  if (is_live(intent.status))
    next_step = "Editing was never allowed. Call manage_change_intent with action promote.";
  if (intent.status == IntentStatus::expired)
    next_step = "It has expired. Call manage_change_intent with action recover, then finish again.";
  return rules::unverified(intent.id, VerdictReason::intent_not_active, std::string{next_step});
}

std::optional<std::string> blob_of(const FileState& state) {
  return state ? std::optional{state.blob} : std::nullopt;
}

}  // namespace

Result<Verdict> ChangeCalls::run(FinishChange call) {
  return finish(std::move(call), false);
}

Result<Verdict> ChangeCalls::finish(FinishChange call, bool is_trial) {
  if (auto problem = resolve(call.not_mine, "not_mine")) return *problem;
  if (auto problem = call.changed_files ? resolve(*call.changed_files, "changed_files") : Problem{})
    return *problem;
  Controlled change = read_change(engine_, call.intent_id);
  if (!change.intent) return change_not_found();
  if (!change.record) {
    return rules::unverified(
        call.intent_id, VerdictReason::intent_not_active,
        "It is a plain intent, with no baseline. End it with file_intent_complete. To have edits "
        "checked, give its id to start_controlled_change before making them.");
  }
  ChangeRecord& record = *change.record;
  if (record.acceptance) return *record.acceptance;
  if (change.intent->status != IntentStatus::active || !record.baseline)
    return not_active(*change.intent);

  const Baseline baseline = *record.baseline;
  Examination found = examine(record, change.intent->identity, baseline, call);
  Verdict& verdict = found.verdict;
  if (verdict.status == VerdictStatus::accepted && !is_trial) {
    return accept(std::move(record), baseline, *change.intent, call, std::move(found));
  }
  if (verdict.status == VerdictStatus::accepted)
    verdict.next_step = "Call finish_controlled_change.";
  if (verdict.status != VerdictStatus::violated || is_trial) return std::move(verdict);
  record.violation = verdict;
  if (std::exchange(record.has_recorded_violation, true)) {
    engine_.write({written(std::move(record))});
  } else {
    std::string statement =
        fmt::format("A change was refused for {}: {}",
                    name_of(verdict.reason.value_or(VerdictReason{})), record.purpose);
    record_incident({written(std::move(record))}, std::move(statement), found.paths.own,
                    change.intent->claimed_by);
  }
  return std::move(verdict);
}

ChangeCalls::Examination ChangeCalls::examine(const ChangeRecord& record, Identity agent,
                                              const Baseline& baseline, const FinishChange& call) {
  Examination found{.now = analyse()};
  const analysis::Snapshot& now = found.now->snapshot();
  if (!now.unreadable.empty()) {
    return {rules::unverified(record.id, VerdictReason::unreadable,
                              fmt::format("{} cannot be read. Mend that, then finish again.",
                                          as_utf8(now.unreadable.front())))};
  }
  const analysis::Snapshot before = analysis::unedited(workspace_.worktree(), baseline, now);
  const Settings& settings = baseline.settings;
  found.paths = rules::sort_paths(before.differences(now), record, settings, call.not_mine,
                                  other_holders(record, baseline.at, now), agent);
  const std::vector<std::string>& own = found.paths.own;

  if (call.after_run_id) {
    const analysis::Snapshot* run = workspace_.find_run(*call.after_run_id);
    const rules::PathSet scope{rules::allowed_paths(record.scope)};
    const auto is_its_file = [&](const std::string& path) {
      return scope.covers(path) || std::ranges::binary_search(own, path);
    };
    if (run == nullptr || std::ranges::any_of(run->differences(now), is_its_file)) {
      return {rules::unverified(record.id, VerdictReason::stale_run,
                                "Its files have changed since that run, or the run is unknown. "
                                "Finish again without after_run_id.")};
    }
  }

  Verdict& verdict = found.verdict;
  verdict = {.intent_id = record.id,
             .scope_check = found.paths.check,
             .not_analysed = unanalysed_in(*found.now, &own)};
  auto counting =
      std::async(std::launch::async, [&] { return workspace_.count_lines(before, now, own); });
  found.before = workspace_.with_put_back(found.now, before, own);
  found.moved_from = analysis::find_moves(*found.before, *found.now, own);
  if (!own.empty())
    verdict.findings = workspace_.findings({*found.before, *found.now, found.moved_from, settings});
  rules::apply_gates(verdict.findings,
                     std::max(rules::strictness_of(record, settings),
                              call.strictness.value_or(Strictness::relaxed)),
                     call.waive);
  found.lines = counting.get();
  for (const auto& [added, removed] : found.lines) verdict.lines_changed += added + removed;
  verdict.warnings = rules::discrepancies(call, found.paths, verdict.findings);
  rules::judge(verdict, rules::max_lines_of(record, settings));
  return found;
}

Verdict ChangeCalls::accept(ChangeRecord record, const Baseline& baseline,
                            const IntentRecord& intent, const FinishChange& call,
                            Examination found) {
  Verdict& verdict = found.verdict;
  analysis::Receipt receipt{.intent_id = record.id,
                            .agent = intent.claimed_by,
                            .intent = record.purpose,
                            .review_text = call.review_text,
                            .scope = record.scope,
                            .strictness = rules::strictness_of(record, baseline.settings),
                            .findings = verdict.findings,
                            .not_analysed = verdict.not_analysed,
                            .started_at = baseline.at,
                            .finished_at = engine_.now()};
  if (!baseline.commit.empty()) receipt.base_commit = baseline.commit;
  for (std::size_t i = 0; const std::string& path : found.paths.own) {
    const auto [added, removed] = found.lines[i++];
    record.accepted_files.push_back({path, found.now->snapshot()[path]});
    receipt.files.push_back({as_utf8(path), blob_of(found.before->snapshot()[path]),
                             blob_of(found.now->snapshot()[path]), added, removed});
  }
  for (const auto& [path, holder] : found.paths.external) {
    holder ? receipt.external_files.push_back({path, holder->claimed_by, holder->id})
           : receipt.not_mine.push_back(path);
  }
  const rules::PathSet scope{rules::allowed_paths(record.scope)};
  for (const PathState& file : baseline.uncommitted) {
    if (scope.covers(file.path)) receipt.modified_at_start.push_back(as_utf8(file.path));
  }

  const std::lock_guard lock{shared_.records_mutex};
  const auto previous =
      engine_.read([](persistence::History& history) { return history.last_receipt(); });
  const ReceiptIssued issued = analysis::issue(
      std::move(receipt), previous, analysis::SigningKey{shared_.core.store_directory()});
  verdict.receipt = issued.reference;
  verdict.intent_cleared = true;
  record.acceptance = verdict;
  record.baseline.reset();
  record.violation.reset();
  std::vector<std::string> subjects = found.paths.own.empty() ? scope.spellings() : found.paths.own;
  std::erase_if(subjects, [&](const std::string& path) {
    return !found.now->snapshot()[path] && !found.moved_from.empty();
  });
  const std::string statement = record.purpose + (call.review_text ? '\n' + *call.review_text : "");
  std::vector<Event> events{
      written(record), issued,
      draft(RecordType::decision, statement, subjects, intent.claimed_by, *found.now)};
  for (MemoryRecord& moved : memory().after_moves(found.moved_from)) {
    events.emplace_back(MemoryWritten{std::make_shared<MemoryRecord>(std::move(moved))});
  }

  // They ride with the intent's end, so a crash leaves all of it or none.
  rules::InnerTerms terms{.riders = events};
  if (const auto& task = intent.task) {
    engine_.call(UpdateTask{task->plan_id,
                            task->task_id,
                            {.status = TaskStatus::completed, .result = call.review_text},
                            intent.claimed_by},
                 terms);
  } else {
    engine_.call(CompleteIntent{intent.id, intent.claimed_by}, terms);
  }
  if (!terms.riders.empty()) {
    const IntentRef ended = read_change(engine_, record.id).intent;
    return not_active(ended ? *ended : intent);
  }
  learn(events);
  return std::move(verdict);
}

}  // namespace dibs::actors
