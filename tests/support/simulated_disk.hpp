#pragma once

#include <cstdint>
#include <memory>

namespace rocksdb {
class Env;
}

namespace dibs::test {

enum class Fault : std::uint8_t { power_cut, torn_write, failed_sync, full_disk };

/// A RocksDB environment that knows which bytes and file names a real disk would have kept. Files
/// are real, and syncs are only noted.
class SimulatedDisk {
 public:
  explicit SimulatedDisk(unsigned seed);
  ~SimulatedDisk();

  [[nodiscard]] rocksdb::Env* environment() const;

  /// The fault strikes after this many more operations that change the disk.
  void schedule(Fault fault, int operations);
  [[nodiscard]] bool has_struck() const;

  /// Leaves the files as a power cut would, and ends the fault. A plain cut loses all that was not
  /// synced. After any other fault, some of that survives, sector by sector. No store may be open.
  void reboot();

 private:
  class FileSystem;

  std::shared_ptr<FileSystem> files_;
  std::unique_ptr<rocksdb::Env> environment_;
};

}  // namespace dibs::test
