#include "persistence/intent_history.hpp"

#include <rocksdb/write_batch.h>

#include "persistence/codec.hpp"
#include "persistence/intent_index.hpp"
#include "rules/intents/lifecycle.hpp"

namespace dibs::persistence {

const IntentRecord* IntentHistory::apply(const IntentEvent& event) {
  const IntentId id = rules::subject_of(event);
  const auto [place, is_first_change] = changes_.try_emplace(id);
  Change& change = place->second;
  if (is_first_change && !std::holds_alternative<IntentCreated>(event)) {
    change.intent = read(id);
    if (change.intent) change.stored = change.intent->status;
  }
  const bool needs_record = !std::holds_alternative<IntentCreated>(event) &&
                            !std::holds_alternative<IntentDeleted>(event);
  if (needs_record && !change.intent) {
    throw std::runtime_error("the log names an intent that it never created: " + id.text());
  }
  change.intent = rules::evolve(change.intent, event);
  return change.intent.get();
}

void IntentHistory::flush(rocksdb::WriteBatch& batch) {
  std::vector<std::pair<IntentId, Change>> changes(std::make_move_iterator(changes_.begin()),
                                                   std::make_move_iterator(changes_.end()));
  changes_.clear();
  std::ranges::sort(changes, {}, [](const auto& change) { return change.first; });

  std::string bytes;
  for (auto next = changes.begin(); next != changes.end();) {
    const std::uint64_t block = next->first.value / block_size;
    IndexWriter index{block};
    for (; next != changes.end() && next->first.value / block_size == block; ++next) {
      const auto& [id, change] = *next;
      if (const auto stored = change.stored) index.forget_status(id, *stored);
      if (change.intent) {
        index.add(*change.intent);
        check(batch.Put(database_.history(), intent_key(id), encode(*change.intent, bytes)));
      } else if (change.stored) {
        check(batch.Delete(database_.history(), intent_key(id)));
      }
    }
    index.write(database_, batch);
  }
}

IntentRef IntentHistory::read(IntentId id) const {
  const auto bytes = database_.get(intent_key(id));
  return bytes ? std::make_shared<IntentRecord>(decode<IntentRecord>(*bytes)) : nullptr;
}

IntentRef IntentHistory::find(IntentId id) const {
  const Change* change = find_in(changes_, id);
  return change != nullptr ? change->intent : read(id);
}

void IntentHistory::search(const IntentFilters& filters, IntentId newest,
                           const std::function<bool(IntentRef)>& visit) const {
  IndexQuery query{filters};
  for (std::uint64_t block = newest.value / block_size + 1; block-- > 0;) {
    const BlockMembers candidates = query.candidates(database_, block);
    for (std::uint64_t offset = candidates.any() ? block_size : 0; offset-- > 0;) {
      const IntentId id{block * block_size + offset};
      if (!candidates[offset] || id > newest) continue;
      IntentRef intent = read(id);
      if (intent && query.passes(*intent) && !visit(std::move(intent))) return;
    }
  }
}

}  // namespace dibs::persistence
