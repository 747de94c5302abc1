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

/// Other agents' files as they were when a command began.
struct Watch {
  std::vector<IntentRef> holders;
  /// By path, a number that changes when the file does.
  StringMap<std::uint64_t> stamps;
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

  void note_edit(Identity agent);
  void start_command(Presence agent, std::string key, std::string_view text,
                     std::shared_ptr<const Watch> watch, Instant now);
  std::optional<ShellCommand> finish_command(Identity agent, const std::string& key);
  /// Those with a command running, and this name unless it is empty; if the commands of some speak
  /// of committing, only these.
  [[nodiscard]] std::vector<Identity> committers(const std::string& name, Instant now);

  /// Keeps notes until the agent's client can pass them on.
  void keep_notes(Identity agent, std::vector<std::string> notes, Instant now);
  std::vector<std::string> take_notes(Identity agent);

  /// These two forget what the agent left unfinished. The first says whether its last turn was cut
  /// short.
  bool start_turn(Identity agent, Instant now);
  void end_turn(Identity agent);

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
    std::vector<std::string> notes;
  };

  /// A client that was killed, or a tool that its user refused, reports no end.
  void forget_stale(Instant now);

  std::deque<Announcement> announcements_;
  std::vector<ShellCommand> commands_;
  HashMap<std::uint64_t, Agent> agents_;
};

}  // namespace dibs::rules
