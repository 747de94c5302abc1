#include "persistence/upkeep.hpp"

#include <fmt/format.h>
#include <rocksdb/utilities/checkpoint.h>

#include <mutex>

#include "messages/text.hpp"
#include "persistence/codec.hpp"
#include "persistence/database.hpp"
#include "persistence/files.hpp"
#include "persistence/history.hpp"
#include "persistence/intent_index.hpp"
#include "persistence/log.hpp"

namespace dibs::persistence {
namespace {

namespace fs = std::filesystem;

void copy_store(const Database& database, const fs::path& store, const fs::path& target) {
  make_store_directory(target);
  rocksdb::Checkpoint* made = nullptr;
  check(rocksdb::Checkpoint::Create(database.operator->(), &made));
  check(std::unique_ptr<rocksdb::Checkpoint> { made } -> CreateCheckpoint(target / "db"));
  for (const char* name : {"signing.key", "format"}) {
    if (const auto content = read_file(store / name)) read_or_create(target / name, *content);
  }
}

/// The history's records in order. Posting lists and recent retries are left out, as their bytes
/// depend on when they were flushed.
class Records {
 public:
  explicit Records(const Database& database)
      : cursor_(database->NewIterator({}, database.history())) {
    cursor_->SeekToFirst();
    skip_others();
  }

  /// Empty at the end.
  [[nodiscard]] std::string_view key() const {
    return cursor_->Valid() ? cursor_->key().ToStringView() : "";
  }
  [[nodiscard]] rocksdb::Slice value() const { return cursor_->value(); }

  void next() {
    cursor_->Next();
    skip_others();
  }

 private:
  void skip_others() {
    while (cursor_->Valid() && (key().starts_with('r') || is_index_key(key()))) cursor_->Next();
    check(cursor_->status());
  }

  std::unique_ptr<rocksdb::Iterator> cursor_;
};

/// A record that an earlier version wrote lacks the fields that have been added since.
std::string as_written_now(std::string_view key, const rocksdb::Slice& value) {
  std::string bytes = value.ToString();
  if (key.starts_with('i')) return encode(decode<IntentRecord>(bytes), bytes);
  if (key.starts_with("ui")) return encode(decode<ChangeRecord>(bytes), bytes);
  return key == "z" ? encode(decode<Checkpoint>(bytes), bytes) : bytes;
}

std::string name_of(std::string_view key, const rocksdb::Slice& value) {
  return key.starts_with('i') ? "intent " + decode<IntentRecord>(value.ToStringView()).id.text()
                              : "record " + printable(key);
}

StoreReport compare(const Database& stored, const Database& replayed) {
  StoreReport report{stored.last_sequence()};
  std::uint64_t compared = 0;
  for (Records has{stored}, should{replayed}; !has.key().empty() || !should.key().empty();
       ++compared) {
    const bool is_extra = should.key().empty() || (!has.key().empty() && has.key() < should.key());
    const bool is_missing = !is_extra && has.key() != should.key();
    if ((is_extra || is_missing ||
         (has.value() != should.value() &&
          as_written_now(has.key(), has.value()) != should.value())) &&
        report.differences.size() < limits::inner_list_items) {
      report.differences.push_back(fmt::format(
          "{} {}",
          is_extra ? name_of(has.key(), has.value()) : name_of(should.key(), should.value()),
          is_extra     ? "is not in the log"
          : is_missing ? "is missing"
                       : "differs from the log"));
    }
    if (!is_missing) has.next();
    if (!is_extra) should.next();
  }
  report.records = compared;
  return report;
}

}  // namespace

Result<StoreReport> back_up(const Database& database, const fs::path& store,
                            const fs::path& target) {
  if (!target.is_absolute()) return bad_argument("directory", "must be an absolute path.");
  if (fs::exists(target) && !(fs::is_directory(target) && fs::is_empty(target))) {
    return Refusal{Code::already_exists,
                   as_utf8(target.native()) + " is in use. Name a new or empty directory.",
                   "directory"};
  }
  copy_store(database, store, target);
  return StoreReport{Database{target, nullptr}.last_sequence()};
}

StoreReport check_store(const Database& database, const fs::path& store,
                        const std::function<void(std::size_t, std::size_t)>& progress) {
  // With one check at a time, each can clear away what a killed one has left.
  static std::mutex mutex;
  const std::lock_guard lock{mutex};
  const fs::path scratch = store / "check";
  const auto remove = [](const fs::path* directory) {
    std::error_code left_for_the_next_check;
    fs::remove_all(*directory, left_for_the_next_check);
  };
  remove(&scratch);
  const std::unique_ptr<const fs::path, decltype(remove)> removal{&scratch};

  copy_store(database, store, scratch / "stored");
  const Database stored{scratch / "stored", nullptr};
  check(stored->VerifyChecksum());
  History state{stored};
  state.catch_up(stored);
  state.flush();

  const Database replayed{scratch / "replayed", nullptr};
  History replay{replayed};
  read_log(stored, 0, [&](const Event& event, Sequence sequence) {
    replay.apply({&event, 1}, sequence);
    if (progress) progress(sequence, state.sequence());
    return true;
  });
  replay.flush();
  return compare(stored, replayed);
}

}  // namespace dibs::persistence
