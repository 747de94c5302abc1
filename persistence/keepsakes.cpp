#include "persistence/keepsakes.hpp"

#include "persistence/database.hpp"

namespace dibs::persistence {
namespace {

std::string key_of(Keepsake kind, std::string_view name) {
  return static_cast<char>(kind) + std::string{name};
}

/// Says whether it is there.
bool read(const Database& database, Keepsake kind, std::string_view name,
          rocksdb::PinnableSlice& bytes) {
  const rocksdb::Status status =
      database->Get({}, database.keepsakes(), key_of(kind, name), &bytes);
  if (!status.IsNotFound()) check(status);
  return status.ok();
}

}  // namespace

std::optional<std::string> Keepsakes::get(Keepsake kind, std::string_view name) const {
  rocksdb::PinnableSlice bytes;
  return read(database_, kind, name, bytes) ? std::optional{bytes.ToString()} : std::nullopt;
}

bool Keepsakes::has(Keepsake kind, std::string_view name) const {
  rocksdb::PinnableSlice bytes;
  return read(database_, kind, name, bytes);
}

void Keepsakes::put(Keepsake kind, std::string_view name, std::string_view bytes) const {
  rocksdb::WriteOptions options;
  options.disableWAL = kind == Keepsake::facts;
  check(database_->Put(options, database_.keepsakes(), key_of(kind, name), bytes));
}

}  // namespace dibs::persistence
