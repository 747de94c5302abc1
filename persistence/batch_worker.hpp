#pragma once

#include <pthread.h>

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>
#include "persistence/stepper.hpp"

namespace dibs::persistence {

/// Works on all that has been pushed as one batch, then on what arrived meanwhile. Only one batch
/// is under way at a time. Its destructor lets it finish.
template <class Item>
class BatchWorker {
 public:
  BatchWorker(const char* name, std::function<void(std::vector<Item>&)> work, Stepper* stepper)
      : work_(std::move(work)), stepper_(stepper) {
    if (stepper != nullptr) return;
    thread_ = std::thread{[this] { run(); }};
    ::pthread_setname_np(thread_.native_handle(), name);
  }

  ~BatchWorker() {
    std::unique_lock lock{mutex_};
    is_ending_ = true;
    wake(lock);
    stepper_ == nullptr ? thread_.join() : stepper_->run_until([this] { return !is_wanted_; });
  }

  BatchWorker(const BatchWorker&) = delete;
  BatchWorker& operator=(const BatchWorker&) = delete;

  /// Work starts once `enough` items are waiting, or at a `start`.
  void push(Item item, std::size_t enough = 1) {
    std::unique_lock lock{mutex_};
    items_.push_back(std::move(item));
    if (items_.size() >= enough) wake(lock);
  }

  /// Starts on the items that are waiting. If `may_block` and no batch is under way, the caller
  /// does the work, which spares two thread wake-ups.
  void start(bool may_block) {
    std::unique_lock lock{mutex_};
    if (items_.empty()) return;
    if (may_block && !is_wanted_ && !is_working_) work(lock);
    if (!items_.empty()) wake(lock);
  }

 private:
  void wake(std::unique_lock<std::mutex>& lock) {
    if (!std::exchange(is_wanted_, true) && stepper_ != nullptr) {
      stepper_->post([this] {
        std::unique_lock turn{mutex_};
        work(turn);
      });
    }
    const bool is_asleep = !is_working_;
    lock.unlock();
    if (is_asleep) changed_.notify_one();
  }

  void work(std::unique_lock<std::mutex>& lock) {
    is_wanted_ = false;
    is_working_ = true;
    batch_.swap(items_);
    lock.unlock();
    work_(batch_);
    batch_.clear();
    lock.lock();
    is_working_ = false;
  }

  void run() {
    for (std::unique_lock lock{mutex_};; work(lock)) {
      changed_.wait(lock, [this] { return (is_wanted_ || is_ending_) && !is_working_; });
      if (items_.empty()) return;
    }
  }

  std::function<void(std::vector<Item>&)> work_;
  Stepper* stepper_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Item> items_;
  std::vector<Item> batch_;
  bool is_wanted_ = false;
  bool is_working_ = false;
  bool is_ending_ = false;
  std::thread thread_;
};

}  // namespace dibs::persistence
