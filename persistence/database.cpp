#include "persistence/database.hpp"

#include <fmt/core.h>

#include <utility>

#include <rocksdb/cache.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/table.h>
#include "messages/text.hpp"
#include "persistence/direct_wal.hpp"
#include "persistence/files.hpp"
#include "persistence/postings.hpp"

namespace dibs::persistence {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t mebibyte = std::size_t{1024} * 1024;

void check_format(const fs::path& store) {
  const std::string own = std::to_string(Database::format);
  const std::string found = read_or_create(store / "format", own + '\n');
  if (trim(found) == own || trim(found) == "1") return;
  throw std::runtime_error(
      fmt::format("the store at {} has format {}, and this dibs reads format {}. Use a newer dibs.",
                  store.string(), printable(shorten(trim(found), 20)), own));
}

const fs::path& prepare(const fs::path& store) {
  make_store_directory(store);
  check_format(store);
  make_store_directory(store / "db");
  return store;
}

rocksdb::DBOptions database_options() {
  rocksdb::DBOptions options;
  options.create_if_missing = true;
  options.create_missing_column_families = true;
  // Keeps the history's large writes from holding up a commit. The history's one writer is also
  // its only reader, and all else is written a key at a time, so none sees a write half done.
  options.unordered_write = true;
  options.max_open_files = 256;
  options.keep_log_file_num = 2;
  options.max_log_file_size = mebibyte;
  options.info_log_level = rocksdb::WARN_LEVEL;
  options.stats_dump_period_sec = 0;
  options.stats_persist_period_sec = 0;
  return options;
}

rocksdb::ColumnFamilyOptions family_options() {
  rocksdb::ColumnFamilyOptions options;
  options.write_buffer_size = 8 * mebibyte;
  options.max_write_buffer_number = 4;
  // Fresh tables are soon merged again, and are written while the engine is busiest.
  options.compression_per_level = {rocksdb::kNoCompression, rocksdb::kLZ4Compression};
  return options;
}

}  // namespace

void check(const rocksdb::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

Database::Database(const fs::path& store, rocksdb::Env* environment)
    : mark_(prepare(store) / "mark"),
      environment_(
          with_direct_wal(environment == nullptr ? *rocksdb::Env::Default() : *environment)) {
  using Mode = rocksdb::WALRecoveryMode;
  // Opening for writing drops for good whatever recovery passes over. So a log that does not end
  // cleanly is first read as far as it is sound, and held against the mark.
  rocksdb::Status status = open(store / "db", Mode::kTolerateCorruptedTailRecords, false);
  if (status.IsCorruption() && open(store / "db", Mode::kPointInTimeRecovery, true).ok()) {
    mark_.require_reached_by(last_sequence());
    status = open(store / "db", Mode::kPointInTimeRecovery, false);
  }
  if (!status.ok()) {
    const std::string cause = status.ToString();
    const bool is_locked = status.IsIOError() && cause.find("/LOCK") != std::string::npos;
    throw std::runtime_error(fmt::format(
        "cannot open the store at {}: {}", store.string(),
        is_locked ? "another program has it open. If that is a dibs server, `dibs stop` ends it."
                  : cause));
  }
  mark_.require_reached_by(last_sequence());
  if (const std::string own = std::to_string(format) + '\n'; read_file(store / "format") != own)
    replace_file(store / "format", own, Durability::synced);
}

rocksdb::Status Database::open(const fs::path& path, rocksdb::WALRecoveryMode mode,
                               bool is_read_only) {
  db_.reset();
  rocksdb::DBOptions options = database_options();
  options.env = environment_.get();
  options.wal_recovery_mode = mode;
  std::vector<rocksdb::ColumnFamilyDescriptor> families{
      {rocksdb::kDefaultColumnFamilyName, family_options()},
      {"history", family_options()},
      {"keepsakes", family_options()}};
  // The log's tables never overlap, so if all levels are alike they move down as they are.
  families[0].options.compression_per_level = {rocksdb::kLZ4Compression};
  families[1].options.merge_operator = postings_merger();
  // A list asks each block of ids for terms that most blocks lack.
  rocksdb::BlockBasedTableOptions tables;
  tables.filter_policy.reset(rocksdb::NewBloomFilterPolicy(8));
  // The kernel caches the files anyway.
  tables.block_cache = rocksdb::NewLRUCache(2 * mebibyte, 0);
  families[1].options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(tables));
  rocksdb::DB* opened = nullptr;
  rocksdb::Status status =
      is_read_only ? rocksdb::DB::OpenForReadOnly(options, path, families, &families_, &opened)
                   : rocksdb::DB::Open(options, path, families, &families_, &opened);
  db_ = {opened, [this](rocksdb::DB* db) {
           for (auto* family : std::exchange(families_, {})) db->DestroyColumnFamilyHandle(family);
           delete db;
         }};
  return status;
}

Sequence Database::last_sequence() const {
  const std::unique_ptr<rocksdb::Iterator> cursor{db_->NewIterator({}, log())};
  cursor->SeekToLast();
  check(cursor->status());
  return cursor->Valid() ? read_ordered<Sequence>(cursor->key().ToStringView()) : 0;
}

std::optional<std::string> Database::get(std::string_view key) const {
  std::string value;
  const rocksdb::Status status = db_->Get({}, history(), key, &value);
  if (status.IsNotFound()) return std::nullopt;
  check(status);
  return value;
}

void Database::scan(std::string_view first, std::string_view end,
                    const std::function<bool(std::string_view, std::string_view)>& visit) const {
  const rocksdb::Slice bound{end};
  rocksdb::ReadOptions options;
  options.iterate_upper_bound = &bound;
  const std::unique_ptr<rocksdb::Iterator> cursor{db_->NewIterator(options, history())};
  for (cursor->Seek(first); cursor->Valid(); cursor->Next()) {
    if (!visit(cursor->key().ToStringView(), cursor->value().ToStringView())) break;
  }
  check(cursor->status());
}

void Database::scan_back(std::string_view first, std::string_view end,
                         const std::function<bool(std::string_view)>& visit) const {
  const rocksdb::Slice lower{first};
  const rocksdb::Slice upper{end};
  rocksdb::ReadOptions options;
  options.iterate_lower_bound = &lower;
  options.iterate_upper_bound = &upper;
  const std::unique_ptr<rocksdb::Iterator> cursor{db_->NewIterator(options, history())};
  for (cursor->SeekToLast(); cursor->Valid() && visit(cursor->value().ToStringView());)
    cursor->Prev();
  check(cursor->status());
}

}  // namespace dibs::persistence
