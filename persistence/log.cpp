#include "persistence/log.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>

namespace dibs::persistence {
namespace {

std::string key_of(Sequence sequence) {
  std::string key;
  append_ordered(key, sequence);
  return key;
}

Sequence* map_mark(const std::filesystem::path& file) {
  const std::string failure = "cannot open " + file.string();
  const Descriptor mark{checked(::open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600), failure)};
  errno = ::posix_fallocate(mark.get(), 0, sizeof(Sequence));
  checked(-errno, failure);
  void* mapped =
      ::mmap(nullptr, sizeof(Sequence), PROT_READ | PROT_WRITE, MAP_SHARED, mark.get(), 0);
  checked(mapped == MAP_FAILED ? -1 : 0, failure);
  return static_cast<Sequence*>(mapped);
}

}  // namespace

Log::Log(const Database& database, const std::filesystem::path& store) : database_(database) {
  const std::unique_ptr<rocksdb::Iterator> cursor{database->NewIterator({}, database.log())};
  cursor->SeekToLast();
  check(cursor->status());
  if (cursor->Valid()) last_ = read_ordered<Sequence>(cursor->key().ToStringView());

  mark_ = map_mark(store / "mark");
  const Sequence synced = *mark_;
  if (synced <= last_) return;
  ::munmap(mark_, sizeof(Sequence));
  throw std::runtime_error(
      fmt::format("the store at {} is damaged: {} events were synced, and its log ends after {}. "
                  "Restore a copy, "
                  "or delete {} to go on without the rest.",
                  store.string(), synced, last_, (store / "mark").string()));
}

Log::~Log() {
  ::munmap(mark_, sizeof(Sequence));
}

void Log::append(std::string_view lines, std::size_t count) {
  rocksdb::WriteOptions synced;
  synced.sync = true;
  check(database_->Put(synced, database_.log(), key_of(last_ + count), lines));
  *mark_ = last_ += count;
}

void Log::read(Sequence after,
               const std::function<void(std::vector<Event>, Sequence)>& visit) const {
  const std::unique_ptr<rocksdb::Iterator> cursor{database_->NewIterator({}, database_.log())};
  for (cursor->Seek(key_of(after + 1)); cursor->Valid(); cursor->Next()) {
    visit(read_events(cursor->value().ToStringView()),
          read_ordered<Sequence>(cursor->key().ToStringView()));
  }
  check(cursor->status());
}

}  // namespace dibs::persistence
