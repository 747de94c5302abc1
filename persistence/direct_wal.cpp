#include "persistence/direct_wal.hpp"

#include <rocksdb/env.h>
#include <rocksdb/file_system.h>

#include <boost/align/align_down.hpp>
#include <boost/align/align_up.hpp>
#include <boost/align/aligned_allocator.hpp>

#include <algorithm>
#include <mutex>

namespace dibs::persistence {
namespace {

using boost::alignment::align_down;
using boost::alignment::align_up;
using rocksdb::IODebugContext;
using rocksdb::IOOptions;
using rocksdb::IOStatus;

constexpr std::size_t page = 4096;
/// The zeros ahead double with the file, between these sizes, so a quiet store stays small.
constexpr std::size_t fewest_zeros = 16 * page;
constexpr std::size_t most_zeros = 256 * page;

class DirectWal final : public rocksdb::FSWritableFile {
 public:
  explicit DirectWal(std::unique_ptr<rocksdb::FSWritableFile> file) : file_(std::move(file)) {}

  using FSWritableFile::Append;
  IOStatus Append(const rocksdb::Slice& data, const IOOptions& /*options*/,
                  IODebugContext* /*debug*/) override {
    const std::lock_guard lock{mutex_};
    tail_.insert(tail_.end(), data.data(), data.data() + data.size());
    return IOStatus::OK();
  }

  /// Every write to this WAL is synced, so nothing is gained by passing it on sooner.
  IOStatus Flush(const IOOptions& /*options*/, IODebugContext* /*debug*/) override {
    return IOStatus::OK();
  }

  IOStatus Sync(const IOOptions& options, IODebugContext* debug) override {
    const std::lock_guard lock{mutex_};
    const IOStatus written = write_tail(options, debug);
    return written.ok() ? file_->Sync(options, debug) : written;
  }

  [[nodiscard]] bool IsSyncThreadSafe() const override { return true; }

  IOStatus Close(const IOOptions& options, IODebugContext* debug) override {
    const std::lock_guard lock{mutex_};
    IOStatus status = write_tail(options, debug);
    if (status.ok()) status = file_->Truncate(size(), options, debug);
    return status.ok() ? file_->Close(options, debug) : status;
  }

  std::uint64_t GetFileSize(const IOOptions& /*options*/, IODebugContext* /*debug*/) override {
    const std::lock_guard lock{mutex_};
    return size();
  }

 private:
  [[nodiscard]] std::size_t size() const { return tail_offset_ + tail_.size(); }

  IOStatus write_tail(const IOOptions& options, IODebugContext* debug) {
    const std::size_t end = size();
    if (end == written_) return IOStatus::OK();
    std::size_t padded_end = align_up(end, page);
    if (padded_end > filled_) filled_ = padded_end += std::clamp(filled_, fewest_zeros, most_zeros);

    tail_.resize(padded_end - tail_offset_);
    IOStatus status =
        file_->PositionedAppend({tail_.data(), tail_.size()}, tail_offset_, options, debug);
    tail_.resize(end - tail_offset_);
    if (!status.ok()) return status;

    const std::size_t last_page = align_down(end, page);
    tail_.erase(tail_.begin(),
                tail_.begin() + static_cast<std::ptrdiff_t>(last_page - tail_offset_));
    tail_offset_ = last_page;
    written_ = end;
    return status;
  }

  std::mutex mutex_;
  std::unique_ptr<rocksdb::FSWritableFile> file_;
  /// The file's content from the start of its last written page.
  std::vector<char, boost::alignment::aligned_allocator<char, page>> tail_;
  std::size_t tail_offset_ = 0;
  std::size_t written_ = 0;
  std::size_t filled_ = 0;
};

class DirectWalFileSystem final : public rocksdb::FileSystemWrapper {
 public:
  using FileSystemWrapper::FileSystemWrapper;

  [[nodiscard]] const char* Name() const override { return "DirectWal"; }

  IOStatus NewWritableFile(const std::string& name, const rocksdb::FileOptions& options,
                           std::unique_ptr<rocksdb::FSWritableFile>* file,
                           IODebugContext* debug) override {
    rocksdb::FileOptions direct = options;
    direct.use_direct_writes = true;
    if (name.ends_with(".log") && target()->NewWritableFile(name, direct, file, debug).ok()) {
      *file = std::make_unique<DirectWal>(std::move(*file));
      return IOStatus::OK();
    }
    // Some file systems have no direct writes.
    return target()->NewWritableFile(name, options, file, debug);
  }
};

}  // namespace

std::unique_ptr<rocksdb::Env> with_direct_wal(rocksdb::Env& base) {
  struct Environment final : rocksdb::EnvWrapper {
    explicit Environment(rocksdb::Env& base) : EnvWrapper(&base) {
      file_system_ = std::make_shared<DirectWalFileSystem>(base.GetFileSystem());
      system_clock_ = base.GetSystemClock();
    }
  };
  return std::make_unique<Environment>(base);
}

}  // namespace dibs::persistence
