#include "rules/guards/activity.hpp"

#include <algorithm>

#include "messages/limits.hpp"

namespace dibs::rules {
namespace {

constexpr std::chrono::hours memory_span{1};
constexpr std::size_t most_announcements = 4096;

int count_dibs_calls(std::string_view command) {
  int count = 0;
  for (const std::string_view call :
       {"dibs claim", "dibs run", "dibs call", "dibs intent", "dibs plan", "dibs change"}) {
    for (auto at = command.find(call); at != std::string_view::npos;
         at = command.find(call, at + 1))
      ++count;
  }
  return count;
}

}  // namespace

void Activity::announce(Presence agent, std::string use_id, std::uint64_t fingerprint,
                        Instant now) {
  forget_stale(now);
  // Some clients run a hook twice.
  std::erase_if(announcements_, [&](const Announcement& earlier) {
    return earlier.fingerprint == fingerprint && earlier.use_id == use_id &&
           earlier.agent.identity == agent.identity;
  });
  if (announcements_.size() == most_announcements) announcements_.pop_front();
  announcements_.push_back({std::move(agent), std::move(use_id), fingerprint, now});
}

std::optional<Presence> Activity::take_announcer(std::uint64_t fingerprint) {
  const auto found = std::ranges::find(announcements_, fingerprint, &Announcement::fingerprint);
  if (found == announcements_.end()) return std::nullopt;
  Presence agent = std::move(found->agent);
  announcements_.erase(found);
  return agent;
}

std::optional<Identity> Activity::take_shell_caller(const std::filesystem::path& worktree) {
  ShellCommand* only = nullptr;
  for (ShellCommand& command : commands_) {
    if (command.dibs_calls == 0 || command.agent.worktree != worktree) continue;
    if (only != nullptr && only->agent.identity != command.agent.identity) return std::nullopt;
    only = &command;
  }
  if (only == nullptr) return std::nullopt;
  --only->dibs_calls;
  return only->agent.identity;
}

bool Activity::expects_calls() const {
  return !announcements_.empty() || std::ranges::any_of(commands_, &ShellCommand::dibs_calls);
}

void Activity::note_edit(Identity agent, bool is_done, Instant now) {
  note_deed(agent);
  Agent& known = agents_[agent.self];
  known.seen_at = now;
  known.is_editing = !is_done;
}

bool Activity::has_edit_under_way(Identity but_for) const {
  return std::ranges::any_of(agents_, [&](const auto& agent) {
    return agent.first != but_for.self && agent.second.is_editing;
  });
}

const ShellCommand* Activity::find_command(Identity agent, const std::string& key) const {
  const auto found = std::ranges::find_if(commands_, [&](const ShellCommand& command) {
    return command.agent.identity == agent && command.key == key;
  });
  return found == commands_.end() ? nullptr : &*found;
}

void Activity::note_deed(Identity agent) {
  for (ShellCommand& command : commands_)
    command.is_alone = command.is_alone && command.agent.identity == agent;
}

void Activity::start_command(Presence agent, std::string key, std::string_view text,
                             std::shared_ptr<const Watch> watch, Instant now) {
  forget_stale(now);
  finish_command(agent.identity, key);
  note_deed(agent.identity);
  const bool is_alone = std::ranges::all_of(
      commands_, [&](const ShellCommand& other) { return other.agent.identity == agent.identity; });
  commands_.push_back({std::move(agent), std::move(key), now, std::move(watch),
                       text.find("commit") != std::string_view::npos, count_dibs_calls(text),
                       is_alone});
}

std::optional<ShellCommand> Activity::finish_command(Identity agent, const std::string& key) {
  const ShellCommand* found = find_command(agent, key);
  if (found == nullptr) return std::nullopt;
  ShellCommand finished = *found;
  commands_.erase(commands_.begin() + (found - commands_.data()));
  return finished;
}

std::vector<Identity> Activity::committers(const Presence& commit, Instant now) {
  forget_stale(now);
  const auto has_the_name = [&](const ShellCommand& command) {
    return commit.name.empty() || command.agent.name == commit.name;
  };
  const bool is_spoken_of = std::ranges::any_of(commands_, [&](const ShellCommand& command) {
    return has_the_name(command) && command.may_commit && command.agent.worktree == commit.worktree;
  });
  std::vector<Identity> agents;
  for (const ShellCommand& command : commands_) {
    if (has_the_name(command) && (command.may_commit || !is_spoken_of))
      agents.push_back(command.agent.identity);
  }
  return agents;
}

void Activity::keep_notes(Identity agent, std::vector<std::string> notes, Instant now) {
  if (notes.empty()) return;
  Agent& known = agents_[agent.self];
  known.seen_at = now;
  std::ranges::move(notes, std::back_inserter(known.notes));
  known.notes.resize(std::min(known.notes.size(), limits::inner_list_items));
}

std::vector<std::string> Activity::take_notes(Identity agent) {
  Agent* known = find_in(agents_, agent.self);
  return known == nullptr ? std::vector<std::string>{} : std::exchange(known->notes, {});
}

bool Activity::start_turn(Identity agent, Instant now) {
  const Agent* known = find_in(agents_, agent.self);
  const bool was_cut_short = known != nullptr && known->is_in_turn;
  end_turn(agent, was_cut_short);
  forget_stale(now);
  agents_[agent.self] = {now, true};
  return was_cut_short;
}

void Activity::end_turn(Identity agent, bool with_sub_agents) {
  const auto is_its = [&](const auto& deed) {
    return deed.agent.identity == agent || (with_sub_agents && agent.launched(deed.agent.identity));
  };
  std::erase_if(announcements_, is_its);
  std::erase_if(commands_, is_its);
  agents_.erase(agent.self);
}

void Activity::forget_stale(Instant now) {
  const Instant oldest = now - memory_span;
  std::erase_if(announcements_, [&](const Announcement& call) { return call.at < oldest; });
  std::erase_if(commands_,
                [&](const ShellCommand& command) { return command.started_at < oldest; });
  erase_if(agents_, [&](const auto& agent) { return agent.second.seen_at < oldest; });
}

}  // namespace dibs::rules
