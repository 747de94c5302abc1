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

void Activity::note_edit(Identity agent) {
  for (ShellCommand& command : commands_)
    command.is_alone = command.is_alone && command.agent.identity == agent;
}

void Activity::start_command(Presence agent, std::string key, std::string_view text,
                             std::shared_ptr<const Watch> watch, Instant now) {
  forget_stale(now);
  finish_command(agent.identity, key);
  note_edit(agent.identity);
  const bool is_alone = std::ranges::all_of(
      commands_, [&](const ShellCommand& other) { return other.agent.identity == agent.identity; });
  commands_.push_back({std::move(agent), std::move(key), now, std::move(watch),
                       text.find("commit") != std::string_view::npos, count_dibs_calls(text),
                       is_alone});
}

std::optional<ShellCommand> Activity::finish_command(Identity agent, const std::string& key) {
  const auto found = std::ranges::find_if(commands_, [&](const ShellCommand& command) {
    return command.agent.identity == agent && command.key == key;
  });
  if (found == commands_.end()) return std::nullopt;
  ShellCommand finished = std::move(*found);
  commands_.erase(found);
  return finished;
}

std::vector<Identity> Activity::committers(const std::string& name, Instant now) {
  forget_stale(now);
  std::vector<Identity> running;
  std::vector<Identity> committing;
  for (const ShellCommand& command : commands_) {
    if (name.empty() || command.agent.name == name)
      (command.may_commit ? committing : running).push_back(command.agent.identity);
  }
  return committing.empty() ? running : committing;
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
  end_turn(agent);
  forget_stale(now);
  agents_[agent.self] = {now, true};
  return was_cut_short;
}

void Activity::end_turn(Identity agent) {
  const auto is_its = [&](const auto& deed) { return deed.agent.identity == agent; };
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
