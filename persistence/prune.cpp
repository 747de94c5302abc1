#include "persistence/prune.hpp"

#include <fcntl.h>

#include "persistence/database.hpp"
#include "persistence/descriptor.hpp"
#include "persistence/files.hpp"
#include "persistence/history.hpp"
#include "persistence/keepsakes.hpp"
#include "persistence/log.hpp"
#include "rules/intents/lifecycle.hpp"
#include "rules/plans/records.hpp"

namespace dibs::persistence {
namespace {

namespace fs = std::filesystem;

/// Says of each event whether it stays.
class Sieve {
 public:
  Sieve(History& history, Instant before, Instant now)
      : history_(history), before_(before), now_(now) {
    // A verdict asks who held what since its change began.
    for (const IntentId id : history.open_changes())
      before_ = std::min(before_, history.find_intent(id)->created_at);
    const auto keep = [this](const IntentRef& intent) { return intents_.insert(intent->id), true; };
    history.search_intents({{.status = {IntentStatus::queued, IntentStatus::active}}}, {UINT64_MAX},
                           keep);
    history.search_intents({{}, before_}, {UINT64_MAX}, keep);
  }

  bool operator()(const IntentEvent& event) const {
    const auto* deletion = std::get_if<IntentDeleted>(&event);
    return deletion != nullptr ? deletion->at >= before_
                               : intents_.contains(rules::subject_of(event));
  }

  bool operator()(const PlanChanged& event) const {
    const StoredPlan plan = history_.plans().find(event.plan);
    const bool has_ended = rules::status_of(plan) == PlanStatus::completed &&
                           plan.progress.counts[TaskStatus::in_progress] == 0;
    return plan.record.serial && !(has_ended && plan.progress.updated_at < before_);
  }

  bool operator()(const ChangeEvent& event) const {
    const auto* change = std::get_if<ChangeWritten>(&event);
    return change == nullptr || intents_.contains(change->record->id);
  }

  bool operator()(const EditDenied& event) const { return event.at >= before_; }
  bool operator()(const CallRemembered& event) const {
    return event.at + limits::retry_window >= now_;
  }
  bool operator()(const SilenceNoted& /*event*/) const { return true; }
  bool operator()(const PlanDeleted& /*event*/) const { return false; }
  bool operator()(const HistoryPruned& /*event*/) const { return false; }

 private:
  History& history_;
  Instant before_;
  Instant now_;
  HashSet<IntentId> intents_;
};

/// All but the cache of parsed files.
void copy_baseline_keepsakes(const Database& from, const Database& to) {
  const std::unique_ptr<rocksdb::Iterator> cursor{from->NewIterator({}, from.keepsakes())};
  for (cursor->SeekToFirst(); cursor->Valid(); cursor->Next()) {
    if (cursor->key()[0] != static_cast<char>(Keepsake::facts))
      check(to->Put({}, to.keepsakes(), cursor->key(), cursor->value()));
  }
  check(cursor->status());
}

Pruned fill(const Database& fresh, const Database& old, Instant before, Instant now) {
  History history{old};
  history.catch_up(old);
  const Sieve sieve{history, before, now};
  Pruned counts;
  bool has_baselines = false;
  read_log(old, 0, [&](const Event& event, Sequence sequence) {
    const bool stays = std::visit(sieve, event);
    if (stays) place_event(fresh, event, sequence);
    has_baselines =
        has_baselines ||
        (stays && std::get_if<ChangeWritten>(std::get_if<ChangeEvent>(&event)) != nullptr);
    ++(stays ? counts.kept : counts.removed);
    return true;
  });
  const Checkpoint& last = history.checkpoint();
  allow_gaps(fresh, last.sequence);
  place_event(
      fresh,
      HistoryPruned{now, before, last.last_intent_id, last.last_fence, last.last_plan_serial},
      last.sequence + 1);
  if (has_baselines) copy_baseline_keepsakes(old, fresh);

  History rebuilt{fresh};
  rebuilt.catch_up(fresh);
  rebuilt.flush();
  check(fresh->Flush({}, {fresh.log(), fresh.history(), fresh.keepsakes()}));
  return counts;
}

}  // namespace

Pruned prune(const fs::path& store, Instant before, Instant now) {
  const fs::path scratch = store / "pruning";
  fs::remove_all(scratch);
  const Pruned counts = fill(Database{scratch, nullptr}, Database{store, nullptr}, before, now);
  const std::string failure = "cannot replace " + (store / "db").string();
  checked(::renameat2(AT_FDCWD, (scratch / "db").c_str(), AT_FDCWD, (store / "db").c_str(),
                      RENAME_EXCHANGE),
          failure);
  sync_directory(store);
  fs::remove_all(scratch);
  return counts;
}

}  // namespace dibs::persistence
