#include "persistence/database.hpp"

#include <fmt/core.h>

#include "messages/text.hpp"
#include "persistence/files.hpp"
#include "persistence/postings.hpp"

namespace dibs::persistence {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t mebibyte = std::size_t{1024} * 1024;

void check_format(const fs::path& store) {
  const std::string own = std::to_string(Database::format);
  const std::string found = read_or_create(store / "format", own + '\n');
  if (trim(found) == own) return;
  throw std::runtime_error(
      fmt::format("the store at {} has format {}, and this dibs reads format {}. Use a newer dibs.",
                  store.string(), printable(shorten(trim(found), 20)), own));
}

rocksdb::DBOptions database_options(rocksdb::Env* environment) {
  rocksdb::DBOptions options;
  if (environment != nullptr) options.env = environment;
  options.create_if_missing = true;
  options.create_missing_column_families = true;
  // The default mode would open a log that is damaged midway, and drop all that follows.
  options.wal_recovery_mode = rocksdb::WALRecoveryMode::kTolerateCorruptedTailRecords;
  // Keeps the history's large writes from holding up a commit. Each family has a single writer,
  // and the history's is also its only reader, so none sees a write half done.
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
  options.compression = rocksdb::kLZ4Compression;
  return options;
}

}  // namespace

void check(const rocksdb::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

Database::Database(const fs::path& store, rocksdb::Env* environment) {
  make_store_directory(store);
  check_format(store);
  make_store_directory(store / "db");

  rocksdb::ColumnFamilyOptions history_options = family_options();
  history_options.merge_operator = postings_merger();
  rocksdb::DB* db = nullptr;
  const rocksdb::Status status = rocksdb::DB::Open(
      database_options(environment), store / "db",
      {{rocksdb::kDefaultColumnFamilyName, family_options()}, {"history", history_options}},
      &families_, &db);
  db_.reset(db);
  if (status.ok()) return;
  const std::string cause = status.ToString();
  const bool is_locked = status.IsIOError() && cause.find("/LOCK") != std::string::npos;
  throw std::runtime_error(fmt::format(
      "cannot open the store at {}: {}", store.string(),
      is_locked ? "another program has it open. If that is a dibs server, `dibs stop` ends it."
                : cause));
}

Database::~Database() {
  for (auto* family : families_) db_->DestroyColumnFamilyHandle(family);
}

std::optional<std::string> Database::get(std::string_view key) const {
  std::string value;
  const rocksdb::Status status = db_->Get({}, history(), key, &value);
  if (status.IsNotFound()) return std::nullopt;
  check(status);
  return value;
}

void Database::scan(std::string_view first, std::string_view end,
                    const std::function<void(std::string_view, std::string_view)>& visit) const {
  const rocksdb::Slice bound{end};
  rocksdb::ReadOptions options;
  options.iterate_upper_bound = &bound;
  const std::unique_ptr<rocksdb::Iterator> cursor{db_->NewIterator(options, history())};
  for (cursor->Seek(first); cursor->Valid(); cursor->Next()) {
    visit(cursor->key().ToStringView(), cursor->value().ToStringView());
  }
  check(cursor->status());
}

}  // namespace dibs::persistence
