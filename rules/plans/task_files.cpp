#include "rules/plans/task_files.hpp"

#include <fmt/core.h>

#include "rules/intents/report.hpp"
#include "rules/intents/wording.hpp"

namespace dibs::rules {
namespace {

/// 9, 7, 5 or 3.
int intent_priority(TaskPriority priority) {
  return 9 - 2 * static_cast<int>(priority);
}

}  // namespace

Async<FileCheck> TaskFiles::check(const Work& work, const Caller& caller) const {
  const Claimant claimant = queue_.ledger().claimant(work.agent, caller);
  FileCheck result{footprint_of(work.files), {}, claimant.origin.identity};
  const Probe probe{&result.footprint, rank_of(turn_.now, intent_priority(work.priority), unborn),
                    claimant.owner, claimant.origin};
  result.findings = co_await queue_.survey(probe);
  co_return result;
}

Overlap TaskFiles::overlap(const Work& work, const FileCheck& check) const {
  return overlap_of(queue_.ledger(), commons_.roster, work.files, check.findings, turn_.now);
}

Refusal TaskFiles::refusal(const Work& work, const FileCheck& check) const {
  return files_are_taken(
      overlap(work, check),
      fmt::format("Task {} cannot start. Take another, or queue for its files with "
                  "file_intent_create and then claim it.",
                  work.id));
}

Problem TaskFiles::check_among_themselves(std::span<const Work> works,
                                          std::span<const FileCheck> checks) {
  PathIndex index;
  HashMap<const LivePath*, std::vector<std::pair<const Work*, const Spot*>>> wanted;
  for (std::size_t i = 0; i < works.size(); ++i) {
    for (const Spot& spot : checks[i].footprint) {
      std::vector<const LivePath*> paths;
      index.find_overlapping(spot.key, paths);
      for (const LivePath* path : paths) {
        for (const auto& [other, others_spot] : wanted[path]) {
          if (other->agent == works[i].agent || !uses_conflict(spot.use, others_spot->use))
            continue;
          const std::string& file = works[i].files[spot.entry].file_path;
          const std::string message =
              fmt::format("Tasks {} and {} both need {}, so only one can be in-progress.",
                          other->id, works[i].id, file);
          return Refusal{Code::conflict, message, std::nullopt,
                         Overlap{true, false, {file}, message}};
        }
      }
      wanted[&index.insert(spot.key)].emplace_back(&works[i], &spot);
    }
  }
  return {};
}

IntentId TaskFiles::grant(const Work& work, FileCheck& check, const std::string& plan_id,
                          const Caller& caller, const ClaimNext& terms) {
  auto intent = new_intent({.files = work.files,
                            .description = work.name,
                            .claimed_by = work.agent,
                            .environment_id = environment_,
                            .priority = intent_priority(work.priority),
                            .auto_expire = terms.auto_expire,
                            .max_auto_expire_minutes = terms.max_auto_expire_minutes},
                           caller, check.identity, turn_.now);
  intent->task = {plan_id, work.task, work.id};
  return queue_.admit(intent, std::move(check.footprint), check.findings).record->id;
}

void TaskFiles::end(IntentId intent, IntentStatus ending, const std::optional<std::string>& by) {
  if (queue_.ledger().find(intent) != nullptr)
    queue_.record(IntentClosed{intent, turn_.now, ending, by});
}

}  // namespace dibs::rules
