#include "rules/guards/wording.hpp"

#include <fmt/format.h>

#include "messages/text.hpp"

namespace dibs::rules {
namespace {

std::string list_of(std::span<const HeldPath> files) {
  constexpr std::size_t most_listed = 20;
  constexpr std::size_t longest_purpose = 200;
  std::string text;
  for (const auto& [path, holder] : files.first(std::min(files.size(), most_listed))) {
    const bool is_default = holder.environment_id == default_environment;
    text += printable(fmt::format("  {} is held by {} ({}{}{}): \"{}\"", path, holder.claimed_by,
                                  holder.id.text(),
                                  is_default ? "" : ", environmentId " + holder.environment_id,
                                  holder.owner_gone ? ", gone, so you may cancel it" : "",
                                  shorten(holder.description, longest_purpose))) +
            '\n';
  }
  return files.size() > most_listed
             ? text + fmt::format("  and {} more\n", files.size() - most_listed)
             : text;
}

}  // namespace

std::string edit_denied(std::span<const HeldPath> files) {
  return "this edit would overwrite another agent's work.\n" + list_of(files) +
         "Do not change it by other means. Work on something else and try again, or wait your "
         "turn: claim it with the dibs tool file_intent_create, call file_intent_wait, and then "
         "read it anew.";
}

std::string commit_refused(std::span<const HeldPath> files) {
  return "this commit includes another agent's unfinished work.\n" + list_of(files) +
         "Unstage those files with `git restore --staged`, and commit your own by name. If they "
         "are yours, set DIBS_AGENT to the holder's name. A person who means to commit them can "
         "set DIBS_GUARD=off.";
}

std::string changed_by_command(std::span<const HeldPath> files, bool is_certain) {
  return "Another agent's files changed while your command ran.\n" + list_of(files) +
         (is_certain ? "No other agent was at work, so this is recorded as an incident. Tell the "
                       "user. Do not revert them: that would lose the holder's edits too."
                     : "That may be their own doing. If it was your command, tell the user, and do "
                       "not revert them: that would lose the holder's edits too.");
}

std::string outside_scope(const std::string& path, IntentId change, bool is_forbidden) {
  if (is_forbidden)
    return fmt::format("{} is forbidden to your controlled change {}. Leave it as it is.",
                       printable(path), change.text());
  return fmt::format(
      "{} is outside the scope of your controlled change {}. To widen the scope, call "
      "start_controlled_change with intent_id {} and this file in scope.allowed_files, then edit "
      "again.",
      printable(path), change.text(), change.text());
}

std::string changing_elsewhere(const std::string& path, const IntentRecord& holder) {
  return printable(fmt::format(
      "{} is changing {} too, in another worktree{}. The two edits will have to be merged.",
      holder.claimed_by, path, holder.checkout ? " (" + holder.checkout->top + ')' : ""));
}

std::string gave_way(const Intent& claim) {
  return fmt::format(
      "You gave up {}, which another agent needs, so that neither of you stalls. Read it anew "
      "before you edit it again.",
      printable(claim.files.front().file_path));
}

std::string merge_first(std::span<const Behind> files) {
  const Behind& first = files.front();
  return printable(
      fmt::format("You are behind: {} edited {} in {}{}, and your worktree lacks that edit{}. Get "
                  "it committed and merge it first.",
                  first.agent, first.file_path, first.worktree,
                  first.branch ? ", on branch " + *first.branch : "",
                  files.size() > 1 ? fmt::format(" and {} more", files.size() - 1) : ""));
}

}  // namespace dibs::rules
