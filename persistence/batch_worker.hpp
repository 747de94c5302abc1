#pragma once

#include <pthread.h>

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace dibs::persistence {

/// A thread that takes all that has been pushed, works on it as one batch, and comes back for what
/// arrived meanwhile. Its destructor lets it finish.
template <class Item>
class BatchWorker {
 public:
  BatchWorker(const char* name, std::function<void(std::vector<Item>&)> work)
      : work_(std::move(work)), thread_([this] { run(); }) {
    ::pthread_setname_np(thread_.native_handle(), name);
  }

  ~BatchWorker() {
    std::unique_lock lock{mutex_};
    is_ending_ = true;
    wake(lock);
    thread_.join();
  }

  BatchWorker(const BatchWorker&) = delete;
  BatchWorker& operator=(const BatchWorker&) = delete;

  /// An item that is not urgent waits for one that is.
  void push(Item item, bool is_urgent = true) {
    std::unique_lock lock{mutex_};
    items_.push_back(std::move(item));
    if (is_urgent && !std::exchange(is_wanted_, true)) wake(lock);
  }

 private:
  void wake(std::unique_lock<std::mutex>& lock) {
    lock.unlock();
    changed_.notify_one();
  }

  void run() {
    std::vector<Item> batch;
    for (std::unique_lock lock{mutex_};; lock.lock()) {
      changed_.wait(lock, [this] { return is_wanted_ || is_ending_; });
      if (items_.empty()) return;
      is_wanted_ = false;
      batch.swap(items_);
      lock.unlock();
      work_(batch);
      batch.clear();
    }
  }

  std::function<void(std::vector<Item>&)> work_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Item> items_;
  bool is_wanted_ = false;
  bool is_ending_ = false;
  std::thread thread_;
};

}  // namespace dibs::persistence
