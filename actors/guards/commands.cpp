// What the guards can do about shell commands: report their writes, and refuse their commits.

#include <thread>
#include "actors/guards/hook_call.hpp"
#include "analysis/git/repository.hpp"
#include "analysis/stamps.hpp"
#include "messages/text.hpp"
#include "rules/environment/environment.hpp"
#include "rules/guards/wording.hpp"
#include "rules/paths/spelling.hpp"

namespace dibs::actors {
namespace {

constexpr std::chrono::milliseconds time_for_a_hook{500};

std::vector<rules::Target> targets_at(const std::vector<std::string>& paths,
                                      std::uint64_t worktree_key) {
  std::vector<rules::Target> targets;
  for (const std::string& path : paths) {
    if (auto tidy = rules::tidy_path("./" + as_utf8(path)))
      targets.push_back({std::move(*tidy), worktree_key});
  }
  return targets;
}

}  // namespace

void HookCall::start_command() {
  std::vector<IntentRef> holders;
  for (const std::string& environment :
       is_visitor() ? std::vector<std::string>{} : core_.environment_names()) {
    engine_.run_errand(environment, [&](rules::Environment& its) {
      return its.automatic_claims().find_in_the_way(editor_, engine_.caller().worktree_key,
                                                    holders);
    });
  }
  const auto watch =
      std::make_shared<rules::Watch>(analysis::start_watch(worktree(), std::move(holders)));
  guards_.with_activity([&](rules::Activity& activity) {
    activity.start_command(presence(), command_key(), hook_.input, watch, engine_.now());
  });
}

std::vector<std::string> HookCall::finish_command() {
  const auto command = guards_.with_activity([&](rules::Activity& activity) {
    const rules::ShellCommand* running = activity.find_command(editor_.identity, command_key());
    return running == nullptr ? std::nullopt : std::optional{*running};
  });
  if (!command) return {};
  const std::filesystem::path& top = command->agent.worktree;
  const rules::Watch& watch = *command->watch;
  std::vector<rules::Target> targets;
  if (!is_visitor() && std::filesystem::exists(top))
    targets = targets_at(analysis::changed_since(watch, top), analysis::worktree_key(top));
  // The write may be another's edit, whose own hook is then on its way. A failed edit has none.
  if (!targets.empty() && guards_.with_activity([&](rules::Activity& activity) {
        return activity.has_edit_under_way(editor_.identity);
      }))
    std::this_thread::sleep_for(time_for_a_hook);
  const auto finished = guards_.with_activity([&](rules::Activity& activity) {
    return activity.finish_command(editor_.identity, command_key());
  });
  if (!finished || targets.empty()) return {};
  find_holders(targets);

  HashSet<IntentId> held_before;
  for (const IntentRef& holder : watch.holders) held_before.insert(holder->id);
  std::vector<rules::HeldPath> changed;
  std::vector<std::string> certain;
  for (const rules::Target& target : targets) {
    const auto holder = std::ranges::find_if(
        target.holders, [&](const IntentRef& intent) { return held_before.contains(intent->id); });
    if (holder == target.holders.end() || target.first(rules::Bearing::own, editor_)) continue;
    changed.push_back({target.path, **holder});
    if (finished->is_alone && (*holder)->identity.self != 0 && top == worktree())
      certain.push_back(target.path);
  }
  if (!changed.empty())
    ruling_.notes.push_back(rules::changed_by_command(changed, !certain.empty()));
  return analysis::git_directory(top) ? certain : std::vector<std::string>{};
}

void HookCall::guard_commit() {
  const auto committers = guards_.with_activity(
      [&](rules::Activity& activity) { return activity.committers(presence(), engine_.now()); });
  auto targets = targets_at(hook_.paths, engine_.caller().worktree_key);
  find_holders(targets);
  std::vector<rules::HeldPath> swept_up;
  for (const rules::Target& target : targets) {
    if (const IntentRef holder = rules::bars_commit(target, hook_.agent, committers))
      swept_up.push_back({target.path, *holder});
  }
  if (!swept_up.empty()) ruling_.denial = rules::commit_refused(swept_up);
}

}  // namespace dibs::actors
