#include "rules/guards/editor.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>

#include "messages/limits.hpp"
#include "messages/text.hpp"

namespace dibs::rules {
namespace {

/// Never zero. It is stored with intents.
std::uint64_t key_of(std::string_view id, std::uint64_t launcher) {
  return XXH3_64bits_withSeed(id.data(), id.size(), launcher) | 1;
}

std::string short_form(std::uint64_t key) {
  return fmt::format("{:08x}", key >> 32);
}

}  // namespace

Editor editor_of(const Guard& hook) {
  const std::uint64_t conversation = key_of(hook.conversation, 0);
  const std::string name =
      hook.agent.empty() ? hook.client + '-' + short_form(conversation) : hook.agent;
  if (hook.sub_agent.empty()) return {{conversation}, name};
  const std::uint64_t self = key_of(hook.sub_agent, conversation);
  const std::string suffix = '/' + short_form(self);
  return {{self, conversation},
          std::string{shorten(name, limits::name_bytes - suffix.size())} + suffix};
}

Bearing bearing_of(const IntentRecord& holder, const Editor& editor, std::uint64_t worktree_key) {
  const bool is_here = holder.worktree_key == worktree_key;
  const bool is_own = holder.identity.self == 0 ? holder.claimed_by == editor.name
                                                : holder.identity.is(editor.identity);
  if (is_own) return is_here || !holder.is_automatic ? Bearing::own : Bearing::harmless;
  if (holder.identity.is_kin_to(editor.identity)) return Bearing::harmless;
  const bool counts_everywhere =
      !holder.is_automatic && holder.environment_id == default_environment;
  return is_here || counts_everywhere ? Bearing::in_the_way : Bearing::elsewhere;
}

IntentRef Target::first(Bearing bearing, const Editor& editor) const {
  const auto found = std::ranges::find_if(holders, [&](const IntentRef& holder) {
    return bearing_of(*holder, editor, worktree_key) == bearing;
  });
  return found == holders.end() ? nullptr : *found;
}

IntentRef bars_commit(const Target& file, const std::string& name,
                      const std::vector<Identity>& committers) {
  IntentRef other;
  for (const IntentRef& holder : file.holders) {
    const Identity& its = holder->identity;
    const auto made_it = [&](Identity agent) {
      return agent.is(its) || (its.self == 0 && agent.launched(its));
    };
    if (holder->worktree_key != file.worktree_key) continue;
    if (holder->claimed_by == name || std::ranges::any_of(committers, made_it)) return nullptr;
    if (std::ranges::none_of(committers, [&](Identity agent) { return its.is_kin_to(agent); }))
      other = holder;
  }
  return other;
}

}  // namespace dibs::rules
