// The edit guard. docs/guards.md has its table.

#include "actors/changes/calls.hpp"
#include "actors/core/handover.hpp"
#include "actors/guards/hook_call.hpp"
#include "analysis/guarded_files.hpp"
#include "rules/changes/scope.hpp"
#include "rules/environment/environment.hpp"
#include "rules/guards/wording.hpp"
#include "rules/paths/spelling.hpp"
#include "rules/sorted_set.hpp"

namespace dibs::actors {

std::vector<HookCall::Edit> HookCall::guarded_files() const {
  std::vector<Edit> edits;
  if (is_visitor()) {
    Edit& edit = edits.emplace_back(Edit{engine_.caller()});
    for (const std::string& path : hook_.paths) {
      if (auto tidy = rules::tidy_path(path)) edit.paths.push_back(std::move(*tidy));
    }
    make_set(edit.paths);
    return edits;
  }
  for (auto& [top, paths] : analysis::guarded_files(hook_.paths, worktree()))
    edits.push_back({caller_in(top), std::move(paths)});
  return edits;
}

std::optional<std::string> HookCall::check_scope(const Edit& edit) const {
  EnginePort engine{core_, edit.caller};
  std::vector<ChangeRecord> changes = changes_of(engine, editor_.identity);
  if (changes.empty()) return std::nullopt;

  std::vector<rules::Bounds> bounds;
  bounds.reserve(changes.size());
  for (const ChangeRecord& change : changes)
    bounds.emplace_back(change.scope, change.baseline ? change.baseline->settings : Settings{});
  for (const std::string& path : edit.paths) {
    if (std::ranges::none_of(bounds, [&](const rules::Bounds& scope) {
          return scope.allows(path) && !scope.forbids(path);
        }))
      return rules::outside_scope(path, changes.back().id, bounds.back().forbids(path));
  }
  return std::nullopt;
}

void HookCall::guard_edit() {
  const std::vector<Edit> edits = guarded_files();
  std::vector<rules::Target> targets;
  for (const Edit& edit : edits) {
    if ((ruling_.denial = check_scope(edit))) return;
    for (const std::string& path : edit.paths) {
      core_.note_claim({{path}}, *edit.caller.worktree);
      targets.push_back({path, edit.caller.worktree_key, edit.caller.checkout});
    }
  }
  if (targets.empty()) return;
  find_holders(targets, false);
  engine_.run_errand(default_environment, [&](rules::Environment& its) {
    return its.automatic_claims().edit(editor_, targets, ruling_);
  });

  for (const Edit& edit : edits) {
    Files claimed;
    for (const rules::Target& target : targets) {
      if (target.worktree_key == edit.caller.worktree_key &&
          !target.first(rules::Bearing::elsewhere, editor_))
        claimed.push_back({target.path});
    }
    if (const auto behind = core_.handover().find_behind(claimed, edit.caller); !behind.empty())
      ruling_.notes.push_back(rules::merge_first(behind));
  }
}

}  // namespace dibs::actors
