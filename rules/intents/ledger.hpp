#pragma once

#include <boost/container/flat_map.hpp>

#include <set>

#include "messages/caller.hpp"
#include "messages/intents/events.hpp"
#include "rules/async.hpp"
#include "rules/paths/footprint.hpp"
#include "rules/paths/path_host.hpp"
#include "rules/roster.hpp"

namespace dibs::rules {

/// An agent with live intents in one environment.
struct Owner {
  AgentKey key{};
  /// An agent that no hook has identified is known by its name.
  Identity identity;
  HashSet<IntentId> active;
  HashSet<IntentId> queued;
  /// How many of them were made through each stdio connection.
  boost::container::flat_map<SessionId, int> sessions;
};

struct LiveIntent {
  IntentRef record;
  Owner* owner = nullptr;
  Footprint footprint;
  /// The path of each spot.
  std::vector<LivePath*> paths;

  [[nodiscard]] bool is_active() const { return record->status == IntentStatus::active; }
  [[nodiscard]] Rank rank() const { return rank_of(*record); }
  [[nodiscard]] Claim claim(const Spot& spot) const {
    return {is_active(), spot.use, rank(), spot.entry, owner->key, origin_of(*record)};
  }
};

/// Whose a new claim would be.
struct Claimant {
  /// Null for an agent that owns nothing.
  const Owner* owner = nullptr;
  Origin origin;
};

/// One environment's live intents. It keeps each path's queue in step with them.
class Ledger {
 public:
  Ledger(PathHost& host, Roster& roster) : host_(host), roster_(roster) {}

  /// The only way to change the ledger; it never refuses. Returns the intent as it is afterwards.
  /// `footprint` spares parsing a new intent's files a second time.
  IntentRef apply(const IntentEvent& event, Instant now, Footprint footprint = {});

  /// Null unless the intent is live. It stays where it is until it ends.
  [[nodiscard]] const LiveIntent* find(IntentId id) const;
  /// A name never blocks itself, unless hooks tell its bearers apart. Nor does an identity.
  [[nodiscard]] Claimant claimant(std::string_view name, const Caller& caller) const;
  [[nodiscard]] const Owner* find_owner(std::string_view name) const;
  [[nodiscard]] const Owner* find_owner(Identity identity) const;
  [[nodiscard]] const auto& identified_owners() const { return identified_; }

  [[nodiscard]] const auto& intents() const { return intents_; }
  [[nodiscard]] const PathIndex& paths() const { return paths_; }
  [[nodiscard]] PathHost& host() const { return host_; }
  [[nodiscard]] const HashSet<const Owner*>& waiting_holders() const { return waiting_holders_; }

  [[nodiscard]] Instant next_alarm() const;
  /// Wakes the paths whose alarm has come, and returns the intents that they report as due, in
  /// order of deadline. The caller must close each.
  Async<std::vector<IntentRef>> wake_due(Instant now);

 private:
  void enter(LiveIntent& intent, Instant now);
  void leave(const LiveIntent& intent, Instant now);
  /// Says whether that was the identity's last intent under the name.
  bool drop_alias(const std::string& name, std::uint64_t self);
  void set_standing(Owner& owner, IntentId id, std::optional<IntentStatus> status);
  void replace(LiveIntent& intent, IntentRef record);
  void place(LiveIntent& intent);
  void lift(const LiveIntent& intent);
  void drop_claim(LivePath& path);
  void set_alarm(LivePath& path, Instant alarm);

  PathHost& host_;
  Roster& roster_;
  HashMap<IntentId, std::unique_ptr<LiveIntent>> intents_;
  StringMap<std::unique_ptr<Owner>> named_;
  HashMap<std::uint64_t, std::unique_ptr<Owner>> identified_;
  /// How many live intents each identity has under each name.
  StringMap<boost::container::flat_map<std::uint64_t, int>> aliases_;
  std::uint64_t last_owner_key_ = 0;
  HashSet<const Owner*> waiting_holders_;
  PathIndex paths_;
  /// The one heap that wakes every path.
  std::set<std::pair<Instant, LivePath*>> alarms_;
};

}  // namespace dibs::rules
