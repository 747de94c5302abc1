#include "rules/intents/blocking.hpp"

#include <algorithm>

#include "rules/sorted_set.hpp"

namespace dibs::rules {
namespace {

/// Adds a `FindBlocked` for each of the intent's claims and each overlapping path with waiters.
void ask_for_blocked(const Ledger& ledger, const LiveIntent& intent, std::size_t most,
                     std::vector<PathInquiry>& inquiries) {
  std::vector<const LivePath*> paths;
  for (const Spot& spot : intent.footprint) {
    paths.clear();
    ledger.paths().find_overlapping(spot.key, paths);
    for (const LivePath* path : paths) {
      if (path->waiters == 0) continue;
      inquiries.push_back({path->handle, FindBlocked{intent.claim(spot), most}});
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

void merge_answers(std::span<const PathInquiry> inquiries, const Yields& yields,
                   Findings& findings) {
  auto& hits = findings.hits;
  for (const PathInquiry& inquiry : inquiries) {
    bool is_blocked = false;
    for (const Hit& hit : inquiry.answer.hits) {
      if (hit.is_blocking && hit.is_held && yields(hit.rank.id)) {
        findings.yielding.push_back(hit.rank.id);
      } else {
        hits.push_back(hit);
        is_blocked = is_blocked || hit.is_blocking;
      }
    }
    if (is_blocked) {
      findings.blocked_entries.push_back(std::get<FindBlockers>(inquiry.question).wanted.entry);
    }
  }
  make_set(findings.blocked_entries);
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
  return {&intent.footprint, intent.rank(), intent.owner,
          std::vector<bool>(intent.is_active() ? intent.record->files.size() : 0, true)};
}

Async<Findings> find_blockers(const Ledger& ledger, const Probe& probe, std::size_t sample,
                              const Yields& yields) {
  Findings findings;
  std::vector<PathInquiry> inquiries;
  const AgentKey agent = probe.owner == nullptr ? AgentKey{} : probe.owner->key;
  for (const Spot& spot : *probe.footprint) {
    ledger.paths().find_overlapping(spot.key, findings.paths);
    const bool is_held = !probe.held.empty() && probe.held[spot.entry];
    while (inquiries.size() < findings.paths.size()) {
      const Claim wanted{is_held, spot.use, probe.rank, spot.entry, agent};
      inquiries.push_back(
          {findings.paths[inquiries.size()]->handle, FindBlockers{wanted, {}, sample}});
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
  merge_answers(inquiries, yields, findings);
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
