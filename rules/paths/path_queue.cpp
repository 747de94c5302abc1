#include "rules/paths/path_queue.hpp"

#include <tuple>

#include "messages/invariant.hpp"

namespace dibs::rules {
namespace {

constexpr std::array all_modes{Mode::read, Mode::edit, Mode::exclusive};
constexpr Rank first_rank{Instant::min(), {}};

bool is_in_run(const Claim& claim, bool is_held, Mode mode) {
  return claim.is_held == is_held && claim.use.mode == mode;
}

/// Adds the claim's intent unless it is there already, and says whether it did.
bool add_once(std::vector<Hit>& hits, const Claim& claim, bool is_blocking) {
  const auto is_same = [&](const Hit& hit) { return hit.rank.id == claim.rank.id; };
  if (std::ranges::any_of(hits, is_same)) return false;
  hits.push_back({claim.rank, claim.is_held, is_blocking});
  return true;
}

}  // namespace

bool PathQueue::Order::operator()(const Claim& a, const Claim& b) const {
  return std::tie(b.is_held, a.use.mode, a.rank, a.entry) <
         std::tie(a.is_held, b.use.mode, b.rank, b.entry);
}

void PathQueue::apply(const PathChange& change) {
  const std::pair deadline{change.deadline, change.claim.rank};
  if (change.kind == PathChange::Kind::place) {
    INVARIANT(claims_.insert(change.claim).second);
    if (change.deadline != never) deadlines_.insert(deadline);
  } else {
    INVARIANT(claims_.erase(change.claim) == 1);
    deadlines_.erase(deadline);
  }
}

PathAnswer PathQueue::answer(const PathQuestion& question) const {
  return std::visit([this](const auto& asked) { return find(asked); }, question);
}

PathQueue::Claims::const_iterator PathQueue::seek(bool is_held, Mode mode, Rank rank) const {
  return claims_.lower_bound({is_held, {mode}, rank});
}

PathAnswer PathQueue::find(const FindBlockers& question) const {
  const auto& [wanted, right, sample] = question;
  std::vector<Hit> holders;
  std::vector<Hit> hits;
  for (const Mode mode : all_modes) {
    if (wanted.is_held || !modes_may_conflict(mode, wanted.use.mode)) continue;
    for (auto it = seek(true, mode, first_rank); it != claims_.end() && is_in_run(*it, true, mode);
         ++it) {
      if (blocks(*it, wanted, right)) holders.push_back({it->rank, true, true});
    }
    std::size_t waiters = 0;
    for (auto it =
             std::reverse_iterator{seek(false, mode, std::min(wanted.rank, right.best_rank()))};
         it != claims_.rend() && is_in_run(*it, false, mode) && waiters < sample; ++it) {
      if (blocks(*it, wanted, right) && add_once(hits, *it, true)) ++waiters;
    }
  }
  for (auto it = claims_.begin(); it != claims_.end() && hits.size() < sample; ++it) {
    if (it->agent != wanted.agent) add_once(hits, *it, blocks(*it, wanted, right));
  }
  hits.insert(hits.end(), holders.begin(), holders.end());
  return {std::move(hits)};
}

PathAnswer PathQueue::find(const FindBlocked& question) const {
  const auto& [blocker, most] = question;
  std::vector<Hit> hits;
  for (const Mode mode : all_modes) {
    if (!modes_may_conflict(mode, blocker.use.mode)) continue;
    for (auto it = seek(false, mode, blocker.is_held ? first_rank : blocker.rank);
         it != claims_.end() && is_in_run(*it, false, mode) && hits.size() < most; ++it) {
      if (blocks(blocker, *it, {})) hits.push_back({it->rank});
    }
  }
  return {std::move(hits)};
}

PathAnswer PathQueue::find(const FindDue& question) const {
  PathAnswer answer;
  for (const auto& [deadline, rank] : deadlines_) {
    if (deadline > question.now) {
      answer.next_deadline = deadline;
      break;
    }
    answer.hits.push_back({rank});
  }
  return answer;
}

PathAnswer PathQueue::find(const FindWaiters& /*question*/) const {
  return {.waiters = {seek(false, all_modes.front(), first_rank), claims_.end()}};
}

}  // namespace dibs::rules
