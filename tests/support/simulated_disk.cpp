#include "tests/support/simulated_disk.hpp"

#include <rocksdb/env.h>
#include <rocksdb/file_system.h>

#include <rocksdb/system_clock.h>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <optional>
#include <random>

namespace dibs::test {
namespace {

using rocksdb::IODebugContext;
using rocksdb::IOOptions;
using rocksdb::IOStatus;

constexpr std::size_t sector = 512;

struct Write {
  std::size_t offset = 0;
  std::string bytes;
  /// It cuts the file at `offset` instead.
  bool truncates = false;

  void apply_to(std::string& content) const {
    if (truncates || content.size() < offset + bytes.size()) content.resize(offset + bytes.size());
    content.replace(offset, bytes.size(), bytes);
  }
};

struct Inode {
  std::string synced;
  std::vector<Write> unsynced;
};

using Names = std::map<std::string, std::shared_ptr<Inode>>;

/// RocksDB pauses for a second after each failure in the background.
struct SleeplessClock final : rocksdb::SystemClockWrapper {
  SleeplessClock() : SystemClockWrapper(SystemClock::Default()) {}
  [[nodiscard]] const char* Name() const override { return "Sleepless"; }
  void SleepForMicroseconds(int /*microseconds*/) override {}
};

struct Environment final : rocksdb::EnvWrapper {
  explicit Environment(std::shared_ptr<rocksdb::FileSystem> files) : EnvWrapper(Env::Default()) {
    file_system_ = std::move(files);
    system_clock_ = std::make_shared<SleeplessClock>();
  }
};

}  // namespace

class SimulatedDisk::FileSystem : public rocksdb::FileSystemWrapper {
 public:
  explicit FileSystem(unsigned seed)
      : FileSystemWrapper(rocksdb::FileSystem::Default()), random_(seed) {}

  [[nodiscard]] const char* Name() const override { return "SimulatedDisk"; }

  IOStatus NewWritableFile(const std::string& name, const rocksdb::FileOptions& options,
                           std::unique_ptr<rocksdb::FSWritableFile>* file,
                           IODebugContext* /*debug*/) override {
    return operate(Kind::grows, [&] {
      *file = std::make_unique<File>(*this, name, change_names()[name] = std::make_shared<Inode>(),
                                     options);
      return IOStatus::OK();
    });
  }

  IOStatus RenameFile(const std::string& from, const std::string& to, const IOOptions& options,
                      IODebugContext* debug) override {
    return operate(Kind::other, [&] {
      Names& names = change_names();
      if (auto moved = names.extract(from)) names[to] = moved.mapped();
      return target()->RenameFile(from, to, options, debug);
    });
  }

  IOStatus DeleteFile(const std::string& name, const IOOptions& options,
                      IODebugContext* debug) override {
    return operate(Kind::other, [&] {
      change_names().erase(name);
      return target()->DeleteFile(name, options, debug);
    });
  }

  IOStatus NewDirectory(const std::string& /*name*/, const IOOptions& /*options*/,
                        std::unique_ptr<rocksdb::FSDirectory>* directory,
                        IODebugContext* /*debug*/) override {
    *directory = std::make_unique<Directory>(*this);
    return IOStatus::OK();
  }

  void schedule(Fault fault, int operations) {
    const std::lock_guard lock{mutex_};
    fault_ = fault;
    countdown_ = operations;
  }

  bool has_struck() {
    const std::lock_guard lock{mutex_};
    return has_struck_;
  }

  void reboot() {
    const std::lock_guard lock{mutex_};
    const bool keeps_some = fault_ != Fault::power_cut;
    for (const auto& [name, inode] : names_.back()) std::filesystem::remove(name);
    names_ = {names_[keeps_some ? random_() % names_.size() : 0]};
    for (const auto& [name, inode] : names_.back()) {
      if (keeps_some) tear(*inode);
      inode->unsynced.clear();
      std::ofstream{name} << inode->synced;
    }
    fault_.reset();
    has_struck_ = false;
  }

 private:
  enum class Kind : std::uint8_t { grows, syncs, syncs_names, other };

  class File : public rocksdb::FSWritableFile {
   public:
    File(FileSystem& disk, const std::string& name, std::shared_ptr<Inode> inode,
         const rocksdb::FileOptions& options)
        : FSWritableFile(options), disk_(disk), real_(name), inode_(std::move(inode)) {}

    using FSWritableFile::Append;
    using FSWritableFile::PositionedAppend;

    IOStatus Append(const rocksdb::Slice& data, const IOOptions& options,
                    IODebugContext* debug) override {
      return PositionedAppend(data, size_, options, debug);
    }

    IOStatus PositionedAppend(const rocksdb::Slice& data, std::uint64_t offset,
                              const IOOptions& /*options*/, IODebugContext* /*debug*/) override {
      return disk_.operate(Kind::grows, [&] {
        real_.seekp(static_cast<std::streamoff>(offset)) << data.ToStringView() << std::flush;
        size_ = std::max(size_, offset + data.size());
        inode_->unsynced.push_back({offset, data.ToString()});
        return IOStatus::OK();
      });
    }

    /// The real file keeps its zeros, which recovery must put up with anyway.
    IOStatus Truncate(std::uint64_t size, const IOOptions& /*options*/,
                      IODebugContext* /*debug*/) override {
      return disk_.operate(Kind::other, [&] {
        inode_->unsynced.push_back({size, {}, true});
        return IOStatus::OK();
      });
    }

    IOStatus Sync(const IOOptions& /*options*/, IODebugContext* /*debug*/) override {
      return disk_.operate(Kind::syncs, [&] {
        for (const Write& write : std::exchange(inode_->unsynced, {}))
          write.apply_to(inode_->synced);
        return IOStatus::OK();
      });
    }

    IOStatus Flush(const IOOptions& /*options*/, IODebugContext* /*debug*/) override {
      return IOStatus::OK();
    }
    IOStatus Close(const IOOptions& /*options*/, IODebugContext* /*debug*/) override {
      return IOStatus::OK();
    }
    std::uint64_t GetFileSize(const IOOptions& /*options*/, IODebugContext* /*debug*/) override {
      return size_;
    }

   private:
    FileSystem& disk_;
    std::ofstream real_;
    std::shared_ptr<Inode> inode_;
    std::uint64_t size_ = 0;
  };

  class Directory : public rocksdb::FSDirectory {
   public:
    explicit Directory(FileSystem& disk) : disk_(disk) {}

    IOStatus Fsync(const IOOptions& /*options*/, IODebugContext* /*debug*/) override {
      return disk_.operate(Kind::syncs_names, [&] {
        disk_.names_ = {disk_.names_.back()};
        return IOStatus::OK();
      });
    }

    IOStatus Close(const IOOptions& /*options*/, IODebugContext* /*debug*/) override {
      return IOStatus::OK();
    }

   private:
    FileSystem& disk_;
  };

  IOStatus operate(Kind kind, const std::function<IOStatus()>& operation) {
    const std::lock_guard lock{mutex_};
    if (!fault_ || countdown_-- > 0) return operation();
    if (fault_ == Fault::failed_sync &&
        ((kind != Kind::syncs && kind != Kind::syncs_names) || has_struck_))
      return operation();
    // A plain cut leaves no doubt about a call, as one between its sync and its directory's would.
    if (fault_ == Fault::power_cut && kind == Kind::syncs_names && !has_struck_) return operation();
    if (fault_ == Fault::full_disk && kind != Kind::grows) return operation();
    has_struck_ = true;
    return fault_ == Fault::full_disk ? IOStatus::NoSpace("simulated")
                                      : IOStatus::IOError("simulated");
  }

  Names& change_names() { return names_.emplace_back(Names{names_.back()}); }

  /// Some whole writes reach the disk, and any sectors of the next.
  void tear(Inode& inode) {
    if (inode.unsynced.empty()) return;
    const std::size_t whole = random_() % inode.unsynced.size();
    for (std::size_t i = 0; i < whole; ++i) inode.unsynced[i].apply_to(inode.synced);
    const auto& [offset, bytes, truncates] = inode.unsynced[whole];
    const bool is_in_order = random_() % 2 == 0;
    for (std::size_t done = 0, size = 0; done < bytes.size(); done += size) {
      size = sector - (offset + done) % sector;
      const bool is_lost = random_() % 3 == 0;
      if (is_lost && is_in_order) break;
      if (!is_lost) Write{offset + done, bytes.substr(done, size)}.apply_to(inode.synced);
    }
  }

  std::mutex mutex_;
  std::mt19937 random_;
  /// As of the directory's last sync, and after each change since.
  std::vector<Names> names_ = std::vector<Names>(1);
  std::optional<Fault> fault_;
  int countdown_ = 0;
  bool has_struck_ = false;
};

SimulatedDisk::SimulatedDisk(unsigned seed)
    : files_(std::make_shared<FileSystem>(seed)),
      environment_(std::make_unique<Environment>(files_)) {}
SimulatedDisk::~SimulatedDisk() = default;

rocksdb::Env* SimulatedDisk::environment() const {
  return environment_.get();
}
void SimulatedDisk::schedule(Fault fault, int operations) {
  files_->schedule(fault, operations);
}
bool SimulatedDisk::has_struck() const {
  return files_->has_struck();
}
void SimulatedDisk::reboot() {
  files_->reboot();
}

}  // namespace dibs::test
