#pragma once

#include <deque>
#include <mutex>

#include "messages/calls.hpp"
#include "messages/events.hpp"
#include "rules/hash_map.hpp"

namespace dibs::rules {

/// Which owners are still around, and what each has yet to be told. One for all environments, safe
/// on any thread. None of it is stored: a restart counts as every connection closing.
class Roster {
 public:
  static constexpr std::chrono::minutes gone_after_closing{1};
  static constexpr std::chrono::minutes gone_after_silence{30};

  void connect(SessionId session);
  void disconnect(SessionId session, Instant now);
  [[nodiscard]] bool is_connected(SessionId session) const;

  /// An agent is tracked from `enrol` to the matching `dismiss`: while it owns something.
  void enrol(const std::string& agent, std::optional<SessionId> session, Instant now);
  /// The same as `enrol`, but it is no sign of life.
  void keep_track_of(const std::string& agent, Instant now);
  void dismiss(const std::string& agent, Instant now);

  void heard_from(const std::string& agent, std::optional<SessionId> session, Instant now);

  /// When each tracked agent that has no connection was last heard from.
  [[nodiscard]] std::vector<LastCall> last_calls() const;
  /// Takes back what `last_calls` gave before a restart. Call it first.
  void recall(const std::vector<LastCall>& last_calls);
  /// For each stored intent, oldest first, once its agent is enrolled.
  void restore(const std::string& agent, std::optional<SessionId> session, Instant now);

  /// From when the agent counts as gone, unless it is heard from first.
  /// `if_untracked` is the answer for an agent that owns nothing.
  [[nodiscard]] Instant gone_at(const std::string& agent, Instant if_untracked = never) const;

  /// Replaces an untold notice of the same kind about the same intent.
  void notify(const std::string& agent, Notice notice);
  /// Withdraws the untold notices about an intent, which newer events have made untrue.
  void retract(const std::string& agent, IntentId intent);
  std::vector<Notice> take_notices(const std::string& agent);

  /// Whether a call through `session` may well come from the agent itself.
  [[nodiscard]] bool is_own_channel(const std::string& agent,
                                    std::optional<SessionId> session) const;

 private:
  struct Session {
    int connections = 0;
    int agents = 0;
    Instant closed_at;
  };

  struct Agent {
    int enrolments = 0;
    Instant last_call;
    std::optional<SessionId> session;
    std::vector<Notice> notices;
  };

  void attach(Agent& agent, std::optional<SessionId> session, Instant now);
  void hear(Agent& agent, std::optional<SessionId> session, Instant now);
  void forget_if_unused(SessionId session);

  mutable std::mutex mutex_;
  HashMap<SessionId, Session> sessions_;
  StringMap<Agent> agents_;
  /// Of agents that have not called since the restart.
  StringMap<Instant> recalled_;
  /// Agents that own nothing and were kept for their notices, oldest first.
  std::deque<std::pair<Instant, std::string>> lingering_;
};

}  // namespace dibs::rules
