#include "persistence/store.hpp"

#include <atomic>

#include "persistence/batch_worker.hpp"
#include "persistence/codec.hpp"
#include "persistence/log.hpp"

namespace dibs::persistence {
namespace {

/// Without waiting for a `sync`, the journal starts on a quarter of the callers' commits, within
/// these bounds. A sync costs as much processor time as several calls, and the rest keep the engine
/// busy meanwhile.
constexpr std::size_t fewest_gathered = 8;
constexpr std::size_t most_gathered = 128;
/// A caller that syncs takes no calls meanwhile, so it does only after some syncs in a row have
/// been for few commits.
constexpr std::size_t most_commits_while_quiet = 3;
constexpr std::size_t syncs_to_turn_quiet = 4;
/// The history's thread is woken for this many events, or for a read.
constexpr Sequence events_per_handover = 2048;
/// A reader that finds the history further behind leaves the work to its thread.
constexpr Sequence most_events_to_follow_inline = 128;
/// Commits wait while the history is this far behind, which bounds the memory between the two.
constexpr Sequence most_events_behind = 65'536;

constexpr std::size_t bytes_worth_a_flush = 512 * limits::kibibyte;
constexpr std::chrono::seconds time_between_flushes{20};

struct Commit {
  std::vector<Event> events;
  std::function<void(bool)> done;
};

/// The history decodes its own copy of the events. Memory that one core allocates and another frees
/// is slow for both.
struct Follow {
  std::string record;
  Sequence sequence;
};

struct Read {
  std::function<void(History&)> query;
  std::function<void()> fail;
};

}  // namespace

class Store::Threads {
 public:
  Threads(Options options, Instant now, Snapshot& snapshot)
      : options_(std::move(options)),
        database_(options_.directory, options_.environment),
        log_(database_),
        history_(database_) {
    // The log is the truth, even if it has lost its end and its owner has chosen to go on.
    if (history_.sequence() > log_.last()) history_.clear();
    history_.catch_up(database_);
    snapshot = history_.snapshot(now);
    handed_over_ = followed_ = readable_ = log_.last();
  }

  ~Threads() {
    journal_.reset();
    follower_.reset();
    attempt([this] { history_.flush(); });
  }

  void commit(Commit commit, std::size_t callers) {
    if (commit.events.empty() && unsynced_ == 0) return commit.done(!has_failed_);
    ++unsynced_;
    journal_->push(std::move(commit), std::clamp(callers / 4, fewest_gathered, most_gathered));
  }

  void sync(bool may_block) {
    journal_->start(may_block && unsynced_ < fewest_gathered &&
                    quiet_syncs_ >= syncs_to_turn_quiet);
  }

  [[nodiscard]] const Keepsakes& keepsakes() const { return keepsakes_; }

  [[nodiscard]] const Database& database() const { return database_; }
  [[nodiscard]] Sequence readable() const { return readable_; }

  void read(Read read, bool may_block) {
    follower_->push(std::move(read), SIZE_MAX);
    follower_->start(may_block && readable_ - followed_ < most_events_to_follow_inline);
  }

 private:
  using HistoryJob = std::variant<Follow, Read>;

  /// Says whether `work` ran and succeeded.
  template <class Work>
  bool attempt(const Work& work) {
    if (has_failed_) return false;
    try {
      work();
      return true;
    } catch (const std::exception& error) {
      if (!has_failed_.exchange(true) && options_.on_failure) options_.on_failure(error.what());
      return false;
    }
  }

  void write(std::vector<Commit>& commits) {
    std::vector<Event> events;
    events.reserve(commits.size());
    for (Commit& commit : commits) std::ranges::move(commit.events, std::back_inserter(events));
    const bool is_synced = attempt([&] {
      if (events.empty()) return;
      const std::string& record = log_.append(events);
      empty_buffers_now_and_then(record.size());
      hand_over(record);
    });
    unsynced_ -= commits.size();
    quiet_syncs_ = commits.size() > most_commits_while_quiet ? 0 : quiet_syncs_ + 1;
    options_.dispatch([done = std::move(commits), freed_there = std::move(events), is_synced] {
      for (const Commit& commit : done) commit.done(is_synced);
    });
    for (Sequence followed = followed_; followed + most_events_behind < log_.last();
         followed = followed_) {
      followed_.wait(followed);
    }
  }

  /// Under a light load RocksDB's buffers would take many minutes to fill, and memory would creep
  /// up.
  void empty_buffers_now_and_then(std::size_t bytes) {
    const auto now = std::chrono::steady_clock::now();
    if ((bytes_buffered_ += bytes) < bytes_worth_a_flush ||
        now < emptied_at_ + time_between_flushes)
      return;
    bytes_buffered_ = 0;
    emptied_at_ = now;
    rocksdb::FlushOptions in_background;
    in_background.wait = false;
    in_background.allow_write_stall = true;
    check(database_->Flush(in_background, {database_.log(), database_.history()}));
  }

  void hand_over(const std::string& record) {
    bytes_waiting_ += record.size();
    const bool is_enough = log_.last() - handed_over_ >= events_per_handover ||
                           bytes_waiting_ >= limits::request_bytes;
    if (is_enough) std::tie(handed_over_, bytes_waiting_) = std::pair{log_.last(), 0};
    follower_->push(Follow{record, log_.last()}, is_enough ? 1 : SIZE_MAX);
    readable_ = log_.last();
    if (options_.on_append) options_.on_append();
  }

  void follow(std::vector<HistoryJob>& jobs) {
    for (HistoryJob& job : jobs) {
      if (auto* next = std::get_if<Follow>(&job)) {
        attempt([&] {
          history_.apply(decode<std::vector<Event>>(std::exchange(next->record, {})),
                         next->sequence);
        });
        followed_ = next->sequence;
      } else if (const Read& read = std::get<Read>(job); !attempt([&] { read.query(history_); })) {
        read.fail();
      }
    }
    followed_.notify_one();
  }

  Options options_;
  Database database_;
  Log log_;
  History history_;
  Keepsakes keepsakes_{database_};
  std::atomic<bool> has_failed_ = false;
  std::atomic<std::size_t> unsynced_ = 0;
  std::atomic<std::size_t> quiet_syncs_ = syncs_to_turn_quiet;
  std::size_t bytes_waiting_ = 0;
  std::size_t bytes_buffered_ = 0;
  std::chrono::steady_clock::time_point emptied_at_ = std::chrono::steady_clock::now();
  Sequence handed_over_ = 0;
  std::atomic<Sequence> followed_ = 0;
  std::atomic<Sequence> readable_ = 0;
  std::optional<BatchWorker<HistoryJob>> follower_{
      std::in_place, "dibs.history", [this](auto& jobs) { follow(jobs); }, options_.stepper};
  std::optional<BatchWorker<Commit>> journal_{
      std::in_place, "dibs.journal", [this](auto& commits) { write(commits); }, options_.stepper};
};

Store::Store(Options options, Instant now, Snapshot& snapshot)
    : threads_(std::make_unique<Threads>(std::move(options), now, snapshot)) {}

Store::~Store() = default;

void Store::commit(std::vector<Event> events, std::function<void(bool)> done, std::size_t callers) {
  threads_->commit({std::move(events), std::move(done)}, callers);
}

void Store::sync(bool may_block) {
  threads_->sync(may_block);
}

const Keepsakes& Store::keepsakes() const {
  return threads_->keepsakes();
}

const Database& Store::database() const {
  return threads_->database();
}

std::uint64_t Store::readable() const {
  return threads_->readable();
}

void Store::read(std::function<void(History&)> query, std::function<void()> fail, bool may_block) {
  threads_->read({std::move(query), std::move(fail)}, may_block);
}

}  // namespace dibs::persistence
