#pragma once

#include <rocksdb/db.h>

#include <boost/endian/conversion.hpp>

#include <cstring>
#include <filesystem>
#include <memory>
#include <optional>

#include "messages/time.hpp"
#include "persistence/mark.hpp"

namespace dibs::persistence {

/// Throws unless `status` is OK.
void check(const rocksdb::Status& status);

/// Appends `number` so that keys sort as the numbers do.
template <std::unsigned_integral Number>
void append_ordered(std::string& key, Number number) {
  boost::endian::native_to_big_inplace(number);
  key.append(reinterpret_cast<const char*>(&number), sizeof number);
}

template <std::unsigned_integral Number>
Number read_ordered(std::string_view bytes) {
  Number number = 0;
  std::memcpy(&number, bytes.data(), std::min(bytes.size(), sizeof number));
  return boost::endian::big_to_native(number);
}

/// Keys of one kind sort as their times do.
inline std::string key_at(char kind, Instant time) {
  std::string key{kind};
  append_ordered(key,
                 static_cast<std::uint64_t>(std::max(time, Instant{}).time_since_epoch().count()));
  return key;
}

/// A store's RocksDB: the log, which is the truth, the history that is derived from it, and what
/// analysis keeps.
class Database {
 public:
  /// Format 2 only adds fields and events to format 1, which so opens as it is.
  static constexpr int format = 2;

  /// Throws if the store is of another format (leaving it untouched), is in use, or is damaged.
  /// `environment` replaces RocksDB's own, for tests that inject faults.
  Database(const std::filesystem::path& store, rocksdb::Env* environment);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;

  rocksdb::DB* operator->() const { return db_.get(); }
  [[nodiscard]] rocksdb::ColumnFamilyHandle* log() const { return families_[0]; }
  [[nodiscard]] rocksdb::ColumnFamilyHandle* history() const { return families_[1]; }

  [[nodiscard]] rocksdb::ColumnFamilyHandle* keepsakes() const { return families_[2]; }

  Mark& mark() { return mark_; }

  /// Where the log ends.
  [[nodiscard]] Sequence last_sequence() const;

  /// Empty if the history has no such key.
  [[nodiscard]] std::optional<std::string> get(std::string_view key) const;

  /// Visits the history's keys from `first` up to, and not including, `end`, while `visit` returns
  /// true.
  void scan(std::string_view first, std::string_view end,
            const std::function<bool(std::string_view key, std::string_view value)>& visit) const;

  /// The same, for the values, from the end.
  void scan_back(std::string_view first, std::string_view end,
                 const std::function<bool(std::string_view value)>& visit) const;

 private:
  rocksdb::Status open(const std::filesystem::path& path, rocksdb::WALRecoveryMode mode,
                       bool is_read_only);

  Mark mark_;
  std::vector<rocksdb::ColumnFamilyHandle*> families_;
  std::unique_ptr<rocksdb::Env> environment_;
  std::unique_ptr<rocksdb::DB, std::function<void(rocksdb::DB*)>> db_;
};

}  // namespace dibs::persistence
