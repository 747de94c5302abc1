#include "actors/guards/handover.hpp"

#include "actors/changes/engine_port.hpp"
#include "analysis/git/git.hpp"
#include "analysis/git/unmerged.hpp"
#include "analysis/repository.hpp"
#include "messages/text.hpp"
#include "rules/guards/wording.hpp"
#include "rules/paths/claim.hpp"
#include "rules/paths/path_set.hpp"

namespace dibs::actors {
namespace {

/// How far back a new server looks for the last holders.
constexpr std::size_t intents_recalled = 20'000;

IntentReply* grant_in(Reply& reply) {
  auto* handout = std::get_if<Handout>(&reply);
  IntentReply* intent =
      handout != nullptr && handout->intent ? &*handout->intent : std::get_if<IntentReply>(&reply);
  return intent != nullptr && intent->status == IntentStatus::active ? intent : nullptr;
}

}  // namespace

Handover::Handover(Core& core, const std::filesystem::path& worktree, bool has_checkouts)
    : core_(core),
      main_(analysis::main_worktree(worktree)),
      main_key_(analysis::worktree_key(main_)),
      is_needed_(has_checkouts),
      trails_(main_key_, {main_}) {}

std::shared_ptr<const Checkout> Handover::checkout_of(const std::filesystem::path& worktree,
                                                      std::uint64_t key) {
  if (key != main_key_) is_needed_ = true;
  return is_needed_ ? std::make_shared<Checkout>(analysis::checkout_at(worktree)) : nullptr;
}

void Handover::follow(std::span<const Event> events) {
  if (!is_needed_) return;
  const std::lock_guard lock{mutex_};
  for (const Event& event : events) {
    if (const auto* fact = std::get_if<IntentEvent>(&event)) trails_.apply(*fact);
  }
}

void Handover::finish(const rules::RequestRef& request, Outcome outcome) {
  const IntentReply* grant = is_needed_ ? grant_in(outcome.reply) : nullptr;
  if (grant == nullptr || (has_read_history_ && crossing(grant->files, request->caller).empty()))
    return core_.finish(*request, std::move(outcome));
  pool_.post([this, request, outcome = std::move(outcome)]() mutable {
    core_.attempt(*request, [&] {
      IntentReply& grant = *grant_in(outcome.reply);
      grant.behind = find_behind(grant.files, request->caller);
      if (auto& overlap = grant.overlap; overlap && !grant.behind.empty())
        overlap->message = rules::merge_first(grant.behind) + ' ' + overlap->message;
      core_.finish(*request, std::move(outcome));
    });
  });
}

std::vector<rules::Trail> Handover::crossing(const Files& files, const Caller& caller) {
  const std::lock_guard lock{mutex_};
  return trails_.crossing(files, caller.worktree_key);
}

void Handover::read_history(const Caller& caller) {
  const auto recent = EnginePort{core_, caller}.read([](persistence::History& history) {
    std::vector<IntentRef> intents;
    history.search_intents({}, rules::unborn, [&](IntentRef intent) {
      intents.push_back(std::move(intent));
      return intents.size() < intents_recalled;
    });
    return intents;
  });
  const std::lock_guard lock{mutex_};
  for (const IntentRef& intent : recent) trails_.learn(intent);
  has_read_history_ = true;
}

std::vector<Behind> Handover::find_behind(const Files& files, const Caller& caller) {
  if (!is_needed_) return {};
  if (!has_read_history_) read_history(caller);
  std::vector<std::string> paths;
  for (const FileEntry& entry : files) paths.push_back(entry.file_path);
  const rules::PathSet claimed{paths};

  std::vector<Behind> behind;
  for (const rules::Trail& trail : crossing(files, caller)) {
    std::vector<std::string> trodden;
    for (const rules::Footstep& step : trail.steps) trodden.push_back(step.path);
    const rules::PathSet held{std::move(trodden)};
    try {
      const auto edits = analysis::find_unmerged(
          core_.worktree_of(caller), trail.checkout, paths,
          [&](const std::string& file) { return claimed.covers(file) && held.covers(file); });
      if (!edits) {
        const std::lock_guard lock{mutex_};
        trails_.forget(trail.checkout.top);
        continue;
      }
      const auto& [top, branch] = edits->checkout;
      for (const std::string& file : edits->files) {
        const auto last = std::ranges::find_if(trail.steps, [&](const rules::Footstep& step) {
          return rules::PathSet{{step.path}}.covers(file);
        });
        behind.push_back({as_utf8(file), last->agent, as_utf8(top),
                          branch.empty() ? std::nullopt : std::optional{as_utf8(branch)}});
      }
    } catch (const analysis::GitError&) {
      // The grant stands all the same.
    }
  }
  return behind;
}

}  // namespace dibs::actors
