#pragma once

#include <deque>
#include <filesystem>

#include "messages/intents/values.hpp"
#include "rules/hash_map.hpp"

namespace dibs::rules {

/// An agent, and the worktree in which its hook found it.
struct Presence {
  Identity identity;
  std::filesystem::path worktree;
  /// The name that it was given, if any.
  std::string name;
};

/// Digests of what the disk says about a file, and of its content if that was read.
struct Stamp {
  std::uint64_t status = 0;
  std::optional<std::uint64_t> content;
};

/// Other agents' files as they were when a command began.
struct Watch {
  std::vector<IntentRef> holders;
  /// By path, of those that exist.
  StringMap<Stamp> stamps;
};

struct ShellCommand {
  Presence agent;
  /// Tells it from the agent's other commands.
  std::string key;
  Instant started_at;
  std::shared_ptr<const Watch> watch;
  bool may_commit = false;
  /// How many `dibs` commands in it are still to make their claim.
  int dibs_calls = 0;
  /// No other agent has edited, or run a command, since it began.
  bool is_alone = true;
};

/// What agents are doing at this moment, as their hooks tell it. None of it is stored.
class Activity {
 public:
  /// The agent is about to make the tool call that has this fingerprint.
  void announce(Presence agent, std::string use_id, std::uint64_t fingerprint, Instant now);
  /// Who made a call. Each announcement answers once.
  std::optional<Presence> take_announcer(std::uint64_t fingerprint);
  /// The agent whose shell a claim from the command line must have come from, if there is just one.
  std::optional<Identity> take_shell_caller(const std::filesystem::path& worktree);
  [[nodiscard]] bool expects_calls() const;

  void note_edit(Identity agent, bool is_done, Instant now);
  /// Whether another agent has been let edit, and has yet to say that it did.
  [[nodiscard]] bool has_edit_under_way(Identity but_for) const;
  /// Null unless it is running.
  [[nodiscard]] const ShellCommand* find_command(Identity agent, const std::string& key) const;
  void start_command(Presence agent, std::string key, std::string_view text,
                     std::shared_ptr<const Watch> watch, Instant now);
  std::optional<ShellCommand> finish_command(Identity agent, const std::string& key);
  /// Those with a command running, and the commit's name if it has one. Commands that speak of
  /// committing rule out the others in their worktree.
  [[nodiscard]] std::vector<Identity> committers(const Presence& commit, Instant now);

  /// Keeps notes until the agent's client can pass them on.
  void keep_notes(Identity agent, std::vector<std::string> notes, Instant now);
  std::vector<std::string> take_notes(Identity agent);

  /// These two forget what the agent left unfinished. The first says whether its last turn was cut
  /// short.
  bool start_turn(Identity agent, Instant now);
  void end_turn(Identity agent, bool with_sub_agents);

 private:
  struct Announcement {
    Presence agent;
    std::string use_id;
    std::uint64_t fingerprint;
    Instant at;
  };

  struct Agent {
    Instant seen_at;
    bool is_in_turn = false;
    bool is_editing = false;
    std::vector<std::string> notes;
  };

  void note_deed(Identity agent);
  /// A client that was killed, or a tool that its user refused, reports no end.
  void forget_stale(Instant now);

  std::deque<Announcement> announcements_;
  std::vector<ShellCommand> commands_;
  HashMap<std::uint64_t, Agent> agents_;
};

}  // namespace dibs::rules
