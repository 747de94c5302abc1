#include "persistence/log.hpp"

#include <fmt/core.h>

#include "persistence/codec.hpp"

namespace dibs::persistence {
namespace {

std::string key_of(Sequence sequence) {
  std::string key;
  append_ordered(key, sequence);
  return key;
}

}  // namespace

std::size_t Log::append(const std::vector<Event>& events) {
  encode(events, record_);
  rocksdb::WriteOptions synced;
  synced.sync = true;
  check(database_->Put(synced, database_.log(), key_of(last_ + events.size()), record_));
  database_.mark().advance(last_ += events.size());
  return record_.size();
}

void Log::read(Sequence after,
               const std::function<void(std::vector<Event>, Sequence)>& visit) const {
  const std::unique_ptr<rocksdb::Iterator> cursor{database_->NewIterator({}, database_.log())};
  for (cursor->Seek(key_of(after + 1)); cursor->Valid(); cursor->Next()) {
    auto events = decode<std::vector<Event>>(cursor->value().ToStringView());
    const auto sequence = read_ordered<Sequence>(cursor->key().ToStringView());
    if (sequence - events.size() > after) {
      throw std::runtime_error(
          fmt::format("the store is damaged: its log has a gap after event {}", after));
    }
    visit(std::move(events), after = sequence);
  }
  check(cursor->status());
}

}  // namespace dibs::persistence
