#include "rules/environment/status.hpp"

#include "rules/intents/report.hpp"

namespace dibs::rules {
namespace {

template <class T, class IdOf>
void keep_oldest(std::vector<T>& items, IdOf id_of) {
  // One more than a reply shows, so that it says when it has cut the list.
  const auto kept = std::min<std::ptrdiff_t>(std::ssize(items), limits::inner_list_items + 1);
  std::ranges::partial_sort(items, items.begin() + kept, {}, id_of);
  items.resize(kept);
}

template <class T>
void merge_oldest(std::vector<T>& all, std::vector<T> part) {
  std::ranges::move(part, std::back_inserter(all));
  keep_oldest(all, &Intent::id);
}

}  // namespace

Status status_of(const Queue& queue, const Roster& roster, Instant now) {
  const Ledger& ledger = queue.ledger();
  std::vector<IntentId> active;
  std::vector<IntentId> queued;
  for (const auto& [id, intent] : ledger.intents())
    (queue.blocker_of(id) ? queued : active).push_back(id);

  Status status{active.size(), queued.size()};
  keep_oldest(active, std::identity{});
  keep_oldest(queued, std::identity{});
  for (const IntentId id : active) {
    status.holders.push_back(present(*ledger.find(id)->record, roster, now));
  }
  for (const IntentId id : queued) {
    const Intent& blocker = *ledger.find(queue.blocker_of(id))->record;
    status.waiters.push_back(
        {present(*ledger.find(id)->record, roster, now), blocker.id, blocker.claimed_by});
  }
  return status;
}

void merge(Status& all, Status part) {
  all.active += part.active;
  all.queued += part.queued;
  merge_oldest(all.holders, std::move(part.holders));
  merge_oldest(all.waiters, std::move(part.waiters));
}

}  // namespace dibs::rules
