// Tells a change's edits from those of others, by file times and by who held what when.

#include "actors/changes/calls.hpp"
#include "analysis/git/baseline.hpp"
#include "rules/changes/scope.hpp"
#include "rules/changes/tenures.hpp"

namespace dibs::actors {
namespace {

/// Times are kept in whole milliseconds, rounded down.
constexpr Duration rounding{1};

/// When the file changed. For one that is gone, its directory tells the latest that this can be.
analysis::Signature last_change(std::filesystem::path file) {
  analysis::Signature signature = analysis::signature_of(file);
  for (; !signature && file.has_relative_path(); signature = analysis::signature_of(file))
    file = file.parent_path();
  return signature;
}

/// What other intents in the worktree have done since a baseline.
struct Others {
  std::vector<rules::Tenure> tenures;
  /// By path, as the latest accepted change left it.
  StringMap<std::pair<FileState, IntentRef>> accepted;
};

Others read_others(persistence::History& history, IntentId own, const Caller& caller,
                   Instant since) {
  Others others;
  history.intents_held_since(since, [&](const IntentRef& intent) {
    if (intent->id == own || intent->worktree_key != caller.worktree_key) return true;
    std::ranges::move(rules::tenures_of(intent), std::back_inserter(others.tenures));
    const auto change = history.changes().find(intent->id);
    if (!change) return true;
    for (const auto& [path, state] : change->accepted_files) {
      auto& latest = others.accepted[path];
      if (!latest.second || latest.second->closed_at < intent->closed_at) latest = {state, intent};
    }
    return true;
  });
  return others;
}

}  // namespace

std::function<IntentRef(const std::string&)> ChangeCalls::other_holders(
    const ChangeRecord& record, Instant since, const analysis::Snapshot& now) {
  // Most changes stay within their scope, and never need the history.
  return [this, own = record.id, since, &now,
          others = std::shared_ptr<Others>{}](const std::string& path) mutable -> IntentRef {
    if (!others) {
      others = engine_.read([&](persistence::History& history) {
        return std::make_shared<Others>(read_others(history, own, engine_.caller(), since));
      });
    }
    // Whatever has touched the file since, such as a stash, it holds what they left.
    if (const auto* left = find_in(others->accepted, path);
        left != nullptr && left->first == now[path])
      return left->second;

    const std::filesystem::path file = root_ / path;
    const bool is_gone = !analysis::signature_of(file);
    const analysis::Signature signature = last_change(file);
    const Instant latest = std::chrono::floor<Duration>(signature.changed_at);
    const Instant earliest = is_gone ? since : latest;
    for (const rules::Tenure& tenure : others->tenures) {
      if (latest + analysis::file_clock_lag < tenure.from || earliest - rounding > tenure.until ||
          !tenure.paths.covers(path))
        continue;
      const bool came_before =
          is_gone ? shared_.core.fresh_edits().was_missing_between(file, since, tenure.from)
                  : latest <= tenure.from &&
                        shared_.core.fresh_edits().came_before_its_claim(file, signature);
      if (!came_before) return tenure.intent;
    }
    return nullptr;
  };
}

void ChangeCalls::date_back(Baseline& baseline, Instant granted_at) const {
  baseline.at = std::min(baseline.at, granted_at);
  std::erase_if(baseline.uncommitted, [&](const PathState& file) {
    return file.state && last_change(root_ / file.path).changed_at > granted_at + rounding;
  });
}

void ChangeCalls::leave_out_others_edits(ChangeRecord& record, const Scope& wider) {
  if (!record.baseline) return;
  Baseline& baseline = *record.baseline;
  const analysis::Snapshot now = workspace_.worktree().snapshot();
  const rules::PathSet held{rules::allowed_paths(record.scope)};
  const rules::PathSet wanted{rules::allowed_paths(wider)};
  const auto holder_of = other_holders(record, baseline.at, now);
  std::vector<std::string> theirs =
      analysis::unedited(workspace_.worktree(), baseline, now).differences(now);
  std::erase_if(theirs, [&](const std::string& path) {
    if (held.covers(path) || !wanted.covers(path)) return true;
    const IntentRef holder = holder_of(path);
    return !holder || rules::is_edit_by(*holder, engine_.caller().identity);
  });
  if (theirs.empty()) return;
  workspace_.keep_contents(now, wanted);
  std::erase_if(baseline.uncommitted, [&](const PathState& file) {
    return std::ranges::binary_search(theirs, file.path);
  });
  for (const std::string& path : theirs) baseline.uncommitted.push_back({path, now[path]});
}

}  // namespace dibs::actors
