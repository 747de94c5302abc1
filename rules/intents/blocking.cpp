#include "rules/intents/blocking.hpp"

#include <algorithm>

#include "rules/sorted_set.hpp"

namespace dibs::rules {
namespace {

/// One round's inquiries. Many patterns can overlap one path, which is then asked once for all that
/// use it alike.
class Round {
 public:
  explicit Round(const Footprint& footprint) : is_worth_sharing_(footprint.size() > 8) {}

  /// Returns the position of the inquiry that answers it.
  std::uint32_t ask(std::vector<PathInquiry>& inquiries, const LivePath& path, const Claim& claim,
                    PathQuestion question) {
    const auto position = static_cast<std::uint32_t>(inquiries.size());
    if (is_worth_sharing_ && !claim.use.sections) {
      const auto [first, is_new] =
          asked_.try_emplace({&path, claim.use.mode, claim.is_held}, position);
      if (!is_new) return first->second;
    }
    inquiries.push_back({path.handle, std::move(question)});
    return position;
  }

 private:
  bool is_worth_sharing_;
  HashMap<std::tuple<const LivePath*, Mode, bool>, std::uint32_t> asked_;
};

/// An entry, and the position of an inquiry that was made for it.
using AskedFor = std::pair<std::uint32_t, std::uint32_t>;

/// Adds a `FindBlocked` for each of the intent's claims and each overlapping path with waiters.
void ask_for_blocked(const Ledger& ledger, const LiveIntent& intent, std::size_t most,
                     std::vector<PathInquiry>& inquiries) {
  Round round{intent.footprint};
  std::vector<const LivePath*> paths;
  for (const Spot& spot : intent.footprint) {
    paths.clear();
    ledger.paths().find_overlapping(spot.key, paths, intent.owner->key);
    for (const LivePath* path : paths) {
      if (path->waiters == 0) continue;
      const Claim claim = intent.claim(spot);
      round.ask(inquiries, *path, claim, FindBlocked{claim, most});
    }
  }
}

bool has_hits(const PathInquiry& inquiry) {
  return !inquiry.answer.hits.empty();
}

bool has_blocking_waiter(const PathInquiry& inquiry) {
  return std::ranges::any_of(inquiry.answer.hits,
                             [](const Hit& hit) { return hit.is_blocking && !hit.is_held; });
}

void merge_answers(std::span<const PathInquiry> inquiries, std::span<const AskedFor> asked,
                   const Yields& yields, Findings& findings) {
  auto& hits = findings.hits;
  std::vector<bool> found_blocker(inquiries.size());
  for (std::size_t i = 0; i < inquiries.size(); ++i) {
    for (const Hit& hit : inquiries[i].answer.hits) {
      if (hit.is_blocking && hit.is_held && yields(hit.rank.id)) {
        findings.yielding.push_back(hit.rank.id);
      } else {
        hits.push_back(hit);
        if (hit.is_blocking) found_blocker[i] = true;
      }
    }
  }
  auto& blocked = findings.blocked_entries;
  for (const auto& [entry, inquiry] : asked) {
    if (found_blocker[inquiry] && (blocked.empty() || blocked.back() != entry))
      blocked.push_back(entry);
  }
  make_set(findings.yielding);

  // An intent that blocks on one path and not on another counts as blocking.
  std::ranges::sort(hits, {}, [](const Hit& hit) { return std::pair{hit.rank, !hit.is_blocking}; });
  hits.erase(std::unique(hits.begin(), hits.end(),
                         [](const Hit& a, const Hit& b) { return a.rank == b.rank; }),
             hits.end());
  std::erase_if(hits, [&](const Hit& hit) {
    return std::ranges::binary_search(findings.yielding, hit.rank.id);
  });
  std::ranges::sort(hits, {}, [](const Hit& hit) {
    return std::tuple{!hit.is_blocking, !hit.is_held, hit.rank};
  });
}

}  // namespace

Probe probe_of(const LiveIntent& intent) {
  return {&intent.footprint, intent.rank(), intent.owner, origin_of(*intent.record),
          std::vector<bool>(intent.is_active() ? intent.record->files.size() : 0, true)};
}

Async<Findings> find_blockers(const Ledger& ledger, const Probe& probe, std::size_t sample,
                              const Yields& yields) {
  Findings findings;
  std::vector<PathInquiry> inquiries;
  const AgentKey agent = probe.owner == nullptr ? AgentKey{} : probe.owner->key;
  Round round{*probe.footprint};
  std::vector<AskedFor> asked;
  std::vector<const LivePath*> paths;
  for (const Spot& spot : *probe.footprint) {
    paths.clear();
    ledger.paths().find_overlapping(spot.key, paths, agent);
    for (const LivePath* path : paths) {
      const Claim wanted{!probe.held.empty() && probe.held[spot.entry],
                         spot.use,
                         probe.rank,
                         spot.entry,
                         agent,
                         probe.origin};
      asked.emplace_back(spot.entry,
                         round.ask(inquiries, *path, wanted, FindBlockers{wanted, {}, sample}));
      if (findings.paths.size() < inquiries.size()) findings.paths.push_back(path);
    }
  }
  if (inquiries.empty()) co_return findings;
  co_await PathAnswers(ledger.host(), inquiries);

  // The right to pass costs a round of its own, so it is worked out only where it could matter.
  if (probe.owner != nullptr && !probe.owner->active.empty() &&
      std::ranges::any_of(inquiries, has_blocking_waiter)) {
    const PassRight right = co_await find_pass_right(ledger, *probe.owner);
    if (right.is_earned()) {
      for (PathInquiry& inquiry : inquiries) std::get<FindBlockers>(inquiry.question).right = right;
      co_await PathAnswers(ledger.host(), inquiries);
    }
  }
  merge_answers(inquiries, asked, yields, findings);
  make_set(findings.paths);
  co_return findings;
}

Async<bool> has_waiters_behind(const Ledger& ledger, const LiveIntent& intent) {
  std::vector<PathInquiry> inquiries;
  ask_for_blocked(ledger, intent, 1, inquiries);
  co_await PathAnswers(ledger.host(), inquiries);
  co_return std::ranges::any_of(inquiries, has_hits);
}

Async<std::vector<Rank>> find_blocked(const Ledger& ledger, const LiveIntent& intent) {
  std::vector<PathInquiry> inquiries;
  ask_for_blocked(ledger, intent, SIZE_MAX, inquiries);
  co_await PathAnswers(ledger.host(), inquiries);
  std::vector<Rank> waiters;
  for (const PathInquiry& inquiry : inquiries) {
    for (const Hit& hit : inquiry.answer.hits) waiters.push_back(hit.rank);
  }
  make_set(waiters);
  if (intent.is_active()) co_return waiters;

  std::vector<Rank> blocked;
  HashMap<const Owner*, bool> may_pass;
  for (const Rank& waiter : waiters) {
    const Owner* owner = ledger.find(waiter.id)->owner;
    if (!may_pass.contains(owner)) {
      const PassRight right = co_await find_pass_right(ledger, *owner);
      may_pass[owner] = right.passes(intent.rank());
    }
    if (!may_pass[owner]) blocked.push_back(waiter);
  }
  co_return blocked;
}

Async<PassRight> find_pass_right(const Ledger& ledger, const Owner& owner) {
  std::vector<PathInquiry> inquiries;
  for (const IntentId id : owner.active) ask_for_blocked(ledger, *ledger.find(id), 1, inquiries);
  co_await PathAnswers(ledger.host(), inquiries);
  PassRight right;
  for (const PathInquiry& inquiry : inquiries) {
    if (has_hits(inquiry)) right.earn(std::get<FindBlocked>(inquiry.question).blocker.rank);
  }
  co_return right;
}

}  // namespace dibs::rules
