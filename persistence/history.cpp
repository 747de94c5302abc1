#include "persistence/history.hpp"

#include <rocksdb/write_batch.h>

#include "persistence/codec.hpp"
#include "persistence/database.hpp"
#include "persistence/log.hpp"
#include "rules/intents/lifecycle.hpp"

namespace dibs::persistence {
namespace {

constexpr std::string_view checkpoint_key = "z";
constexpr std::uint64_t events_per_flush = 4096;

std::string calls_from(Instant time) {
  return key_at('r', time);
}

}  // namespace

History::History(const Database& database)
    : database_(database), intents_(database), plans_(database) {
  if (const auto bytes = database.get(checkpoint_key)) checkpoint_ = decode<Checkpoint>(*bytes);
}

void History::apply(std::span<const Event> events, std::uint64_t sequence) {
  unflushed_ += events.size();
  for (const Event& event : events) std::visit([this](const auto& fact) { apply(fact); }, event);
  checkpoint_.sequence = sequence;
  if (unflushed_ >= events_per_flush) flush();
}

void History::catch_up(const Database& source) {
  read_log(source, sequence(), [this](const Event& event, Sequence sequence) {
    apply({&event, 1}, sequence);
    return true;
  });
}

void History::events_after(std::uint64_t after,
                           const std::function<bool(const Event&, std::uint64_t)>& visit) const {
  if (after >= sequence()) return;
  read_log(database_, after,
           [&](const Event& event, Sequence at) { return visit(event, at) && at < sequence(); });
}

void History::apply(const IntentEvent& event) {
  const IntentRecord* intent = intents_.apply(event);
  if (rules::ends_intent(event)) std::erase(checkpoint_.open_changes, rules::subject_of(event));
  if (intent == nullptr) return;
  checkpoint_.last_intent_id = std::max(checkpoint_.last_intent_id, intent->id.value);
  checkpoint_.has_checkouts = checkpoint_.has_checkouts || intent->checkout;
  checkpoint_.last_fence = std::max(checkpoint_.last_fence, intent->fence.value_or(0));
}

void History::apply(const CallRemembered& call) {
  calls_.insert_or_assign(call.key.slot, call);
}

void History::apply(const PlanChanged& event) {
  plans_.apply(event);
  checkpoint_.last_plan_serial = std::max(checkpoint_.last_plan_serial, event.plan.value);
}

void History::apply(const HistoryPruned& event) {
  checkpoint_.last_intent_id = event.last_intent_id;
  checkpoint_.last_fence = event.last_fence;
  checkpoint_.last_plan_serial = event.last_plan_serial;
}

void History::apply(const ChangeEvent& event) {
  changes_.apply(event);
  if (const auto* receipt = std::get_if<ReceiptIssued>(&event))
    checkpoint_.last_receipt = receipt->reference;
  const auto* change = std::get_if<ChangeWritten>(&event);
  const IntentRef intent = change == nullptr ? nullptr : intents_.find(change->record->id);
  auto& open = checkpoint_.open_changes;
  if (intent && is_live(intent->status) && std::ranges::count(open, intent->id) == 0)
    open.push_back(intent->id);
}

const ChangeHistory& History::changes() {
  flush();
  return changes_;
}

void History::intents_held_since(Instant time, const std::function<bool(IntentRef)>& visit) {
  flush();
  intents_.search({{.status = {IntentStatus::active}}}, {checkpoint_.last_intent_id}, visit);
  intents_.search({{}, time}, {checkpoint_.last_intent_id}, visit);
}

void History::denials_since(Instant time, const std::function<bool(const EditDenied&)>& visit) {
  flush();
  database_.scan_back(key_at('d', time), key_at('d', never),
                      [&](std::string_view bytes) { return visit(decode<EditDenied>(bytes)); });
}

const PlanHistory& History::plans() {
  flush();
  return plans_;
}

void History::flush() {
  if (std::exchange(unflushed_, 0) == 0) return;
  rocksdb::WriteBatch batch;
  intents_.flush(batch);
  plans_.flush(batch);
  changes_.flush(batch);
  flush_calls(batch);
  std::string bytes;
  for (const EditDenied& denial : std::exchange(denials_, {}))
    check(batch.Put(database_.history(), key_at('d', denial.at) + denial.agent + '\0' + denial.path,
                    encode(denial, bytes)));
  check(batch.Put(database_.history(), checkpoint_key, encode(checkpoint_, bytes)));
  rocksdb::WriteOptions rebuildable;
  rebuildable.disableWAL = true;
  check(database_->Write(rebuildable, &batch));
}

void History::clear() {
  rocksdb::WriteOptions synced;
  synced.sync = true;
  check(database_->DeleteRange(synced, database_.history(), "", "~"));
  // Replayed from the WAL, it would also delete what is written from here on.
  check(database_->Flush({}, database_.history()));
  checkpoint_ = {};
  unflushed_ = 0;
}

void History::flush_calls(rocksdb::WriteBatch& batch) {
  std::string bytes;
  for (const auto& [slot, call] : calls_) {
    std::string key = calls_from(call.at);
    append_ordered(key, slot);
    check(batch.Put(database_.history(), key, encode(call, bytes)));
    if (call.at < next_call_purge_) continue;
    next_call_purge_ = call.at + limits::retry_window;
    check(batch.DeleteRange(database_.history(), calls_from({}),
                            calls_from(call.at - limits::retry_window)));
  }
  calls_.clear();
}

void History::search_intents(const IntentFilters& filters, IntentId newest,
                             const std::function<bool(IntentRef)>& visit) {
  flush();
  intents_.search(filters, std::min(newest, {checkpoint_.last_intent_id}), visit);
}

Snapshot History::snapshot(Instant now) {
  Snapshot snapshot{checkpoint_};
  const IntentFilters live{{.status = {IntentStatus::queued, IntentStatus::active}}};
  search_intents(live, {checkpoint_.last_intent_id}, [&](IntentRef intent) {
    snapshot.live_intents.push_back(std::move(intent));
    return true;
  });
  std::ranges::reverse(snapshot.live_intents);
  database_.scan(calls_from(now - limits::retry_window), calls_from(never),
                 [&](auto /*key*/, std::string_view bytes) {
                   snapshot.remembered_calls.push_back(decode<CallRemembered>(bytes));
                   return true;
                 });
  snapshot.running_plans = plans_.load_running();
  return snapshot;
}

}  // namespace dibs::persistence
