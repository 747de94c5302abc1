#include "persistence/log.hpp"

#include <fmt/core.h>

#include <span>
#include "persistence/codec.hpp"

namespace dibs::persistence {
namespace {

std::string key_of(Sequence sequence) {
  std::string key;
  append_ordered(key, sequence);
  return key;
}

/// No event has sequence zero, so that key says how far the log has been pruned.
Sequence gaps_allowed_through(const Database& database) {
  std::string value;
  const rocksdb::Status status = database->Get({}, database.log(), key_of(0), &value);
  if (!status.IsNotFound()) check(status);
  return read_ordered<Sequence>(value);
}

void put_unlogged(const Database& database, Sequence sequence, const std::string& value) {
  rocksdb::WriteOptions unlogged;
  unlogged.disableWAL = true;
  check(database->Put(unlogged, database.log(), key_of(sequence), value));
}

}  // namespace

void allow_gaps(const Database& database, Sequence through) {
  put_unlogged(database, 0, key_of(through));
}

void place_event(const Database& database, const Event& event, Sequence sequence) {
  std::string record;
  put_unlogged(database, sequence, encode(std::vector{event}, record));
}

const std::string& Log::append(const std::vector<Event>& events) {
  encode(events, record_);
  rocksdb::WriteOptions synced;
  synced.sync = true;
  check(database_->Put(synced, database_.log(), key_of(last_ + events.size()), record_));
  database_.mark().advance(last_ += events.size());
  return record_;
}

void read_log(const Database& database, Sequence after,
              const std::function<bool(const Event&, Sequence)>& visit) {
  const std::unique_ptr<rocksdb::Iterator> cursor{database->NewIterator({}, database.log())};
  for (cursor->Seek(key_of(after + 1)); cursor->Valid(); cursor->Next()) {
    const auto events = decode<std::vector<Event>>(cursor->value().ToStringView());
    const Sequence before = read_ordered<Sequence>(cursor->key().ToStringView()) - events.size();
    if (before > after && before <= gaps_allowed_through(database)) after = before;
    if (before > after)
      throw std::runtime_error(
          fmt::format("the store is damaged: its log has a gap after event {}", after));
    for (const Event& event : std::span{events}.subspan(after - before)) {
      if (!visit(event, ++after)) return;
    }
  }
  check(cursor->status());
}

}  // namespace dibs::persistence
