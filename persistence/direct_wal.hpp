#pragma once

#include <memory>

namespace rocksdb {
class Env;
}

namespace dibs::persistence {

/// `base`, but with a WAL that is quicker to sync. An append that grows a file makes the file
/// system sync its size too, so this one fills the file with zeros ahead of time, which RocksDB
/// reads as unused space, and overwrites them past the page cache. Each commit still ends in
/// `fdatasync`.
///
/// A power cut can therefore leave the last write torn in its middle, not only cut short.
std::unique_ptr<rocksdb::Env> with_direct_wal(rocksdb::Env& base);

}  // namespace dibs::persistence
