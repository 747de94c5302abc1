#include "actors/core/handover.hpp"

#include "actors/core/engine_port.hpp"
#include "analysis/git/git.hpp"
#include "analysis/git/repository.hpp"
#include "analysis/git/unmerged.hpp"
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

/// Says whether `other` still exists.
bool add_unmerged(const std::filesystem::path& worktree, const rules::PathSet& claimed,
                  const Checkout& other, bool is_checked_out,
                  const std::vector<rules::Footstep>& steps, std::vector<Behind>& behind) try {
  std::vector<std::string> trodden(steps.size());
  std::ranges::transform(steps, trodden.begin(), &rules::Footstep::path);
  const rules::PathSet held{std::move(trodden)};
  const auto is_wanted = [&](const std::string& file) {
    const auto is_listed = [&](const Behind& known) {
      return known.file_path == file && known.worktree == other.top;
    };
    return claimed.covers(file) && held.covers(file) && std::ranges::none_of(behind, is_listed);
  };
  const auto files =
      analysis::find_unmerged(worktree, other, is_checked_out, claimed.spellings(), is_wanted);
  for (const std::string& file : files.value_or(std::vector<std::string>{})) {
    const auto last = std::ranges::find_if(steps, [&](const rules::Footstep& step) {
      return rules::PathSet{{step.path}}.covers(file);
    });
    behind.push_back({as_utf8(file), last->agent, as_utf8(other.top),
                      other.branch.empty() ? std::nullopt : std::optional{as_utf8(other.branch)}});
  }
  return files.has_value();
} catch (const analysis::GitError&) {
  // The grant stands all the same.
  return true;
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

void Handover::finish(const rules::RequestRef& request, Outcome&& outcome) {
  const IntentReply* grant =
      is_needed_ && !request->caller.visitor ? grant_in(outcome.reply) : nullptr;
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
  if (!is_needed_ || caller.visitor) return {};
  if (!has_read_history_) read_history(caller);
  const rules::PathSet claimed{paths_of(files)};
  const std::filesystem::path& worktree = core_.worktree_of(caller);
  std::vector<Behind> behind;
  for (const rules::Trail& trail : crossing(files, caller)) {
    const auto repository = analysis::common_git_directory(trail.top);
    const bool is_present = repository && repository == analysis::common_git_directory(worktree);
    const Checkout now = is_present ? analysis::checkout_at(trail.top) : Checkout{};
    if (is_present) add_unmerged(worktree, claimed, now, true, trail.steps, behind);

    std::map<std::string, std::vector<rules::Footstep>> left_branches;
    for (const rules::Footstep& step : trail.steps) {
      if (!is_present || step.branch != now.branch) left_branches[step.branch].push_back(step);
    }
    for (const auto& [branch, steps] : left_branches) {
      if (add_unmerged(worktree, claimed, {trail.top, branch}, false, steps, behind) || is_present)
        continue;
      const std::lock_guard lock{mutex_};
      trails_.forget({trail.top, branch});
    }
  }
  return behind;
}

}  // namespace dibs::actors
