#include "persistence/change_history.hpp"

#include <rocksdb/write_batch.h>

#include "persistence/codec.hpp"
#include "persistence/database.hpp"

namespace dibs::persistence {
namespace {

template <char Prefix>
std::string key_of(Id<Prefix> id) {
  std::string key{'u', Prefix};
  append_ordered(key, id.value);
  return key;
}

}  // namespace

void ChangeHistory::apply(const ChangeEvent& event) {
  std::visit(Overloaded{[&](const ReceiptIssued& receipt) {
                          encode(receipt, unwritten_[key_of(receipt.reference.receipt_id)]);
                        },
                        [&](const auto& written) {
                          encode(*written.record, unwritten_[key_of(written.record->id)]);
                        }},
             event);
}

void ChangeHistory::flush(rocksdb::WriteBatch& batch) {
  for (const auto& [key, bytes] : unwritten_) check(batch.Put(database_.history(), key, bytes));
  unwritten_.clear();
}

std::optional<ChangeRecord> ChangeHistory::find(IntentId id) const {
  const auto bytes = database_.get(key_of(id));
  return bytes ? std::optional{decode<ChangeRecord>(*bytes)} : std::nullopt;
}

void ChangeHistory::newest(const std::function<bool(ChangeRecord)>& visit) const {
  database_.scan_back(key_of(IntentId{}), key_of(IntentId{UINT64_MAX}),
                      [&](std::string_view bytes) { return visit(decode<ChangeRecord>(bytes)); });
}

std::vector<MemoryRecord> ChangeHistory::memory() const {
  std::vector<MemoryRecord> records;
  database_.scan(key_of(MemoryId{}), key_of(MemoryId{UINT64_MAX}),
                 [&](auto /*key*/, std::string_view bytes) {
                   records.push_back(decode<MemoryRecord>(bytes));
                   return true;
                 });
  return records;
}

void ChangeHistory::receipts(ReceiptId first,
                             const std::function<bool(ReceiptIssued)>& visit) const {
  database_.scan(
      key_of(first), key_of(ReceiptId{UINT64_MAX}),
      [&](auto /*key*/, std::string_view bytes) { return visit(decode<ReceiptIssued>(bytes)); });
}

}  // namespace dibs::persistence
