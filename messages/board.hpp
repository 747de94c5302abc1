#pragma once

#include "messages/changes/replies.hpp"
#include "messages/limits.hpp"

/// Views for people who watch. Unlike a call that names an intent, none picks anything up.
namespace dibs {

/// An intent in brief, with the times at which it waited and held.
struct Span {
  IntentId id;
  IntentStatus status{};
  std::string agent;
  int priority{};
  std::string description;
  std::vector<std::string> files;
  /// Absent for the default one.
  std::optional<std::string> environment_id;
  Instant created_at;
  std::optional<Instant> granted_at;
  std::optional<Instant> closed_at;
  std::optional<Instant> expires_at;
  std::optional<bool> owner_gone;
  std::optional<bool> is_automatic;
  /// The waiter just ahead, or else a holder. Only an overview has it.
  std::optional<IntentId> waits_for;
  OptionalList<std::string> contested;
};
BOOST_DESCRIBE_STRUCT(Span, (),
                      (id, status, agent, priority, description, files, environment_id, created_at,
                       granted_at, closed_at, expires_at, owner_gone, is_automatic, waits_for,
                       contested))

struct Spans {
  Instant now;
  /// Oldest first.
  PageItems<Span> intents;
  /// The waiters of each loop. Only an overview has them.
  std::vector<std::vector<IntentId>> deadlocks;
  /// Older ones are left out.
  bool truncated = false;
};
BOOST_DESCRIBE_STRUCT(Spans, (), (now, intents, deadlocks, truncated))

struct GetOverview {
  using Reply = Spans;
};

struct GetTimeline {
  using Reply = Spans;
  double minutes = 15;
};

struct Delay {
  double waited_seconds = 0;
  std::uint64_t waits = 0;
  /// Edits that the guard denied.
  std::uint64_t denials = 0;
};
BOOST_DESCRIBE_STRUCT(Delay, (), (waited_seconds, waits, denials))

struct AgentDelay : Delay {
  std::string agent;
};
BOOST_DESCRIBE_STRUCT(AgentDelay, (Delay), (agent))

struct FileDelay : Delay {
  std::string file_path;
  std::vector<AgentDelay> agents;
};
BOOST_DESCRIBE_STRUCT(FileDelay, (Delay), (file_path, agents))

/// The worst come first in each list.
struct Contention {
  PageItems<FileDelay> files;
  PageItems<AgentDelay> agents;
  /// Only the newest waits and denials are counted.
  bool truncated = false;
};
BOOST_DESCRIBE_STRUCT(Contention, (), (files, agents, truncated))

struct GetContention {
  using Reply = Contention;
  double minutes = 7 * 24 * 60;
  int limit = 20;
};

struct ChangeInBrief {
  IntentId intent_id;
  std::string agent;
  IntentStatus status{};
  std::string purpose;
  Instant created_at;
  std::optional<Instant> closed_at;
  /// The latest, if it has had one.
  std::shared_ptr<const Verdict> verdict;
  Scope scope;
};
BOOST_DESCRIBE_STRUCT(ChangeInBrief, (),
                      (intent_id, agent, status, purpose, created_at, closed_at, verdict, scope))

struct ChangeList {
  PageItems<ChangeInBrief> changes;
};
BOOST_DESCRIBE_STRUCT(ChangeList, (), (changes))

struct ListChanges {
  using Reply = ChangeList;
  int limit = limits::default_page_items;
};

}  // namespace dibs
