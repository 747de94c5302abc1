#pragma once

#include <set>
#include <variant>
#include <vector>

#include "rules/paths/claim.hpp"

namespace dibs::rules {

/// Who is in the way of this claim, and who else is here? Answered with every blocking holder, then
/// the nearest blocking waiters, then other agents' claims, until there are `sample` intents.
struct FindBlockers {
  Claim wanted;
  PassRight right;
  std::size_t sample{};
};

/// Which waiters does this claim block, passing aside? Answered with up to `most` of them.
struct FindBlocked {
  Claim blocker;
  std::size_t most{};
};

/// Which intents have reached their deadline?
struct FindDue {
  Instant now;
};

/// What are the claims of all who wait here?
struct FindWaiters {};

using PathQuestion = std::variant<FindBlockers, FindBlocked, FindDue, FindWaiters>;

/// An intent that a question turned up.
struct Hit {
  Rank rank;
  bool is_held{};
  bool is_blocking{};
};

struct PathAnswer {
  std::vector<Hit> hits;
  /// With `FindDue`: the earliest deadline that is still to come.
  Instant next_deadline = never;
  /// With `FindWaiters`.
  std::vector<Claim> waiters;
};

struct PathChange {
  enum class Kind : std::uint8_t { place, lift };
  Kind kind{};
  Claim claim;
  Instant deadline = never;
};

/// One path's holders, its waiters in rank order, and their deadlines.
class PathQueue {
 public:
  explicit PathQueue(const PathChange& first) { apply(first); }

  /// A lift repeats the claim and the deadline that were placed.
  void apply(const PathChange& change);

  [[nodiscard]] PathAnswer answer(const PathQuestion& question) const;

 private:
  /// Claims sit in runs of one standing and mode, so that a search skips what cannot conflict.
  struct Order {
    bool operator()(const Claim& a, const Claim& b) const;
  };
  using Claims = std::set<Claim, Order>;

  [[nodiscard]] PathAnswer find(const FindBlockers& question) const;
  [[nodiscard]] PathAnswer find(const FindBlocked& question) const;
  [[nodiscard]] PathAnswer find(const FindDue& question) const;
  [[nodiscard]] PathAnswer find(const FindWaiters& question) const;
  [[nodiscard]] Claims::const_iterator seek(bool is_held, Mode mode, Rank rank) const;

  Claims claims_;
  std::set<std::pair<Instant, Rank>> deadlines_;
};

}  // namespace dibs::rules
