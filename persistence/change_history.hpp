#pragma once

#include <functional>
#include <map>

#include "messages/changes/events.hpp"

namespace rocksdb {
class WriteBatch;
}

namespace dibs::persistence {

class Database;

/// Changes, receipts and memory. Writes gather in memory; the reads see flushed ones only.
class ChangeHistory {
 public:
  explicit ChangeHistory(const Database& database) : database_(database) {}

  void apply(const ChangeEvent& event);
  void flush(rocksdb::WriteBatch& batch);

  [[nodiscard]] std::optional<ChangeRecord> find(IntentId id) const;
  [[nodiscard]] std::vector<MemoryRecord> memory() const;

  /// Visits the changes from the newest, while `visit` returns true.
  void newest(const std::function<bool(ChangeRecord)>& visit) const;
  /// Visits the receipts from `first` on, while `visit` returns true.
  void receipts(ReceiptId first, const std::function<bool(ReceiptIssued)>& visit) const;

 private:
  const Database& database_;
  std::map<std::string, std::string> unwritten_;
};

}  // namespace dibs::persistence
