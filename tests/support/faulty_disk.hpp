#pragma once

#include <rocksdb/env.h>
#include <rocksdb/file_system.h>

#include <atomic>
#include <filesystem>
#include <functional>
#include <memory>

namespace dibs::test {

/// A RocksDB environment on the real disk, whose WAL can be held in a sync or made to fail one.
class FaultyDisk {
 public:
  FaultyDisk() : environment_(rocksdb::NewCompositeEnv(std::make_shared<FileSystem>(*this))) {}

  [[nodiscard]] rocksdb::Env* environment() const { return environment_.get(); }

  void hold_syncs() { is_holding_ = true; }
  void await_held_sync() { has_held_.wait(false); }
  void release_syncs() {
    is_holding_ = false;
    is_holding_.notify_all();
  }

  std::atomic<bool> fails_syncs = false;
  std::atomic<int> syncs = 0;
  /// Called with the store at each boundary of its journal. Set it before opening one.
  std::function<void(const std::filesystem::path&)> after_sync;

 private:
  class File : public rocksdb::FSWritableFileOwnerWrapper {
   public:
    File(std::unique_ptr<rocksdb::FSWritableFile> file, FaultyDisk& disk,
         const std::filesystem::path& name)
        : FSWritableFileOwnerWrapper(std::move(file)),
          disk_(disk),
          directory_(name.parent_path().parent_path()) {}

    rocksdb::IOStatus Sync(const rocksdb::IOOptions& options,
                           rocksdb::IODebugContext* debug) override {
      ++disk_.syncs;
      if (disk_.is_holding_) {
        disk_.has_held_ = true;
        disk_.has_held_.notify_all();
        disk_.is_holding_.wait(true);
      }
      if (disk_.fails_syncs) return rocksdb::IOStatus::IOError("injected");
      auto status = target()->Sync(options, debug);
      if (disk_.after_sync) disk_.after_sync(directory_);
      return status;
    }

   private:
    FaultyDisk& disk_;
    std::filesystem::path directory_;
  };

  class FileSystem : public rocksdb::FileSystemWrapper {
   public:
    explicit FileSystem(FaultyDisk& disk)
        : FileSystemWrapper(rocksdb::FileSystem::Default()), disk_(disk) {}
    [[nodiscard]] const char* Name() const override { return "FaultyDisk"; }

    rocksdb::IOStatus NewWritableFile(const std::string& name, const rocksdb::FileOptions& options,
                                      std::unique_ptr<rocksdb::FSWritableFile>* file,
                                      rocksdb::IODebugContext* debug) override {
      auto status = target()->NewWritableFile(name, options, file, debug);
      if (status.ok() && name.ends_with(".log"))
        *file = std::make_unique<File>(std::move(*file), disk_, name);
      return status;
    }

   private:
    FaultyDisk& disk_;
  };

  std::atomic<bool> is_holding_ = false;
  std::atomic<bool> has_held_ = false;
  std::unique_ptr<rocksdb::Env> environment_;
};

}  // namespace dibs::test
