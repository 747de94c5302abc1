#include "rules/guards/trails.hpp"

#include "rules/intents/lifecycle.hpp"
#include "rules/paths/spelling.hpp"
#include "rules/sorted_set.hpp"

namespace dibs::rules {

void Trails::apply(const IntentEvent& event) {
  const IntentId id = subject_of(event);
  const auto* granted = std::get_if<IntentGranted>(&event);
  if (const IntentRef* waiter = find_in(queued_, id); waiter != nullptr && granted != nullptr)
    step(**waiter, granted->fence);
  queued_.erase(id);
  if (const auto* created = std::get_if<IntentCreated>(&event)) learn(created->intent);
  if (const auto* updated = std::get_if<IntentUpdated>(&event)) learn(updated->intent);
}

void Trails::learn(const IntentRef& intent) {
  if (intent->status == IntentStatus::queued) queued_.emplace(intent->id, intent);
  if (const auto fence = intent->fence) step(*intent, *fence);
}

void Trails::step(const IntentRecord& intent, std::uint64_t fence) {
  if (!intent.checkout && intent.worktree_key != main_key_) return;
  Worktree& worktree = worktrees_[intent.worktree_key];
  const Checkout& checkout = intent.checkout ? *intent.checkout : main_;
  worktree.top = checkout.top;
  for (const FileEntry& entry : intent.files) {
    if (entry.intent_level == level::read) continue;
    for (const std::string& key : keys_of(entry.file_path)) {
      Footstep& last = worktree.steps[&worktree.index.insert(key)];
      if (fence > last.fence) last = {entry.file_path, intent.claimed_by, checkout.branch, fence};
    }
  }
  if (worktree.steps.size() <= 2 * most_steps_per_worktree) return;
  std::vector<std::pair<std::uint64_t, const LivePath*>> by_age;
  for (const auto& [path, footstep] : worktree.steps) by_age.emplace_back(footstep.fence, path);
  std::ranges::sort(by_age);
  by_age.resize(by_age.size() - most_steps_per_worktree);
  for (const auto& [age, path] : by_age) {
    worktree.steps.erase(path);
    worktree.index.erase(*path);
  }
}

void Trails::forget(const Checkout& gone) {
  for (auto& [key, worktree] : worktrees_) {
    if (worktree.top != gone.top) continue;
    erase_if(worktree.steps, [&gone, &index = worktree.index](const auto& step) {
      if (step.second.branch == gone.branch) index.erase(*step.first);
      return step.second.branch == gone.branch;
    });
  }
  std::erase_if(worktrees_, [](const auto& worktree) { return worktree.second.steps.empty(); });
}

std::vector<Trail> Trails::crossing(const Files& files, std::uint64_t own_worktree) const {
  std::vector<std::string> keys;
  for (const FileEntry& entry : files)
    std::ranges::move(keys_of(entry.file_path), std::back_inserter(keys));
  std::vector<Trail> trails;
  for (const auto& [worktree_key, worktree] : worktrees_) {
    if (worktree_key == own_worktree) continue;
    std::vector<const LivePath*> paths;
    for (const std::string& key : keys) worktree.index.find_overlapping(key, paths);
    if (paths.empty()) continue;
    make_set(paths);
    Trail& trail = trails.emplace_back(Trail{worktree.top});
    for (const LivePath* path : paths) trail.steps.push_back(worktree.steps.at(path));
    std::ranges::sort(trail.steps, std::greater{}, &Footstep::fence);
  }
  return trails;
}

}  // namespace dibs::rules
