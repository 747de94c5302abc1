#pragma once

#include <filesystem>

#include "persistence/history.hpp"
#include "persistence/keepsakes.hpp"
#include "persistence/stepper.hpp"

namespace rocksdb {
class Env;
}

namespace dibs::persistence {

/// The journal and its history. One thread commits to the log, with one sync for all that arrived
/// during the last; another follows behind with the history and serves its reads.
class Store {
 public:
  struct Options {
    std::filesystem::path directory;
    /// Called once, from one of the store's threads, if a write or read fails. All later calls
    /// fail.
    std::function<void(const std::string& cause)> on_failure;
    /// Replaces RocksDB's environment, for tests that inject faults.
    rocksdb::Env* environment = nullptr;
    /// Runs each batch's `done` callbacks, at once or on another thread.
    std::function<void(std::function<void()>)> dispatch;
    /// Called on the journal's thread once `read` can see more events.
    std::function<void()> on_append;
    Stepper* stepper = nullptr;
  };

  /// Opens or makes the store, and fills `snapshot` from its history and the log's tail. Throws if
  /// the store is in use, damaged, or of a newer format.
  Store(Options options, Instant now, Snapshot& snapshot);
  /// Finishes all that was asked.
  ~Store();

  /// Appends `events` atomically, and calls `done(true)` once they and all before them are synced.
  /// `done(false)` means that they may or may not be there after a restart. Never blocks. With no
  /// events and nothing unsynced, `done` runs at once. The more `callers` there are, the more
  /// commits are gathered for one sync.
  void commit(std::vector<Event> events, std::function<void(bool is_synced)> done,
              std::size_t callers = 1);

  /// Must follow a run of commits: a few of them wait for it, so as to share one sync. If
  /// `may_block`, the caller may get to do that sync itself.
  void sync(bool may_block);

  /// Runs `query` on the history's thread, where it sees every commit that is done and nothing that
  /// is unsynced. `fail` runs instead of it, or after it if it throws. If `may_block`, the caller
  /// may get to do that thread's work itself.
  void read(std::function<void(History&)> query, std::function<void()> fail,
            bool may_block = false);

  [[nodiscard]] const Keepsakes& keepsakes() const;
  [[nodiscard]] const Database& database() const;
  /// How many events a `read` that is asked for now will see, at least.
  [[nodiscard]] std::uint64_t readable() const;

 private:
  class Threads;
  std::unique_ptr<Threads> threads_;
};

}  // namespace dibs::persistence
