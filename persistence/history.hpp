#pragma once

#include <span>

#include "messages/events.hpp"
#include "persistence/change_history.hpp"
#include "persistence/intent_history.hpp"
#include "persistence/plan_history.hpp"

namespace dibs::persistence {

/// How far the history has followed the log, and the counters at that point.
struct Checkpoint {
  std::uint64_t sequence = 0;
  std::uint64_t last_intent_id = 0;
  std::uint64_t last_fence = 0;
  std::uint64_t last_plan_serial = 0;
  std::vector<LastCall> last_calls;
  /// Controlled changes whose intents are live.
  std::vector<IntentId> open_changes;
  std::optional<ReceiptReference> last_receipt;
  /// Some intent was made in a worktree other than the main one.
  bool has_checkouts = false;
};
BOOST_DESCRIBE_STRUCT(Checkpoint, (),
                      (sequence, last_intent_id, last_fence, last_plan_serial, last_calls,
                       open_changes, last_receipt, has_checkouts))

/// All that an engine keeps in memory, as of the end of the log.
struct Snapshot {
  Checkpoint checkpoint;
  /// Oldest first.
  std::vector<IntentRef> live_intents;
  std::vector<CallRemembered> remembered_calls;
  std::vector<WholePlan> running_plans;
};

/// What the log amounts to. Each flush is one atomic write that carries its checkpoint, so the
/// history on disk is always a snapshot of some point of the log, and needs no sync. One thread
/// only.
class History {
 public:
  explicit History(const Database& database);

  /// Follows the log's next events, the last of which has `sequence`.
  void apply(std::span<const Event> events, std::uint64_t sequence);
  /// Follows the log of `source` to its end.
  void catch_up(const Database& source);
  void flush();
  /// Forgets everything, so that it can follow the log from its start.
  void clear();

  [[nodiscard]] std::uint64_t sequence() const { return checkpoint_.sequence; }
  [[nodiscard]] const Checkpoint& checkpoint() const { return checkpoint_; }
  Snapshot snapshot(Instant now);

  /// Visits the events that it has followed, from the one after `after`, while `visit` says so.
  void events_after(std::uint64_t after,
                    const std::function<bool(const Event&, std::uint64_t)>& visit) const;

  [[nodiscard]] IntentRef find_intent(IntentId id) const { return intents_.find(id); }

  /// Visits the intents that pass the filters, newest first, from `newest` on while `visit` says
  /// so.
  void search_intents(const IntentFilters& filters, IntentId newest,
                      const std::function<bool(IntentRef)>& visit);

  /// Visits the intents that are active, or were closed at `time` or later.
  void intents_held_since(Instant time, const std::function<bool(IntentRef)>& visit);

  /// Visits them from the newest, while `visit` says so.
  void denials_since(Instant time, const std::function<bool(const EditDenied&)>& visit);

  /// These are up to date with all that has been applied.
  const PlanHistory& plans();
  const ChangeHistory& changes();

  [[nodiscard]] const std::vector<IntentId>& open_changes() const {
    return checkpoint_.open_changes;
  }
  [[nodiscard]] std::optional<ReceiptReference> last_receipt() const {
    return checkpoint_.last_receipt;
  }

 private:
  void apply(const IntentEvent& event);
  void apply(const CallRemembered& call);
  void apply(const SilenceNoted& silence) { checkpoint_.last_calls = silence.last_calls; }
  void apply(const PlanChanged& event);
  void apply(const HistoryPruned& event);
  void apply(const EditDenied& denial) { denials_.push_back(denial); }
  void apply(const ChangeEvent& event);
  void apply(const PlanDeleted& event) { plans_.apply(event); }
  void flush_calls(rocksdb::WriteBatch& batch);

  const Database& database_;
  Checkpoint checkpoint_;
  std::uint64_t unflushed_ = 0;
  IntentHistory intents_;
  PlanHistory plans_;
  ChangeHistory changes_{database_};
  HashMap<std::uint64_t, CallRemembered> calls_;
  Instant next_call_purge_;
  std::vector<EditDenied> denials_;
};

}  // namespace dibs::persistence
