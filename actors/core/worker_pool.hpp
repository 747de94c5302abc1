#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>
#include "persistence/stepper.hpp"

namespace dibs::actors {

/// Threads for work that blocks, started as they are needed. Its destructor lets them finish.
class WorkerPool {
 public:
  WorkerPool(std::size_t most_threads, Stepper* stepper)
      : most_threads_(most_threads), stepper_(stepper) {}

  ~WorkerPool() {
    if (stepper_ != nullptr) stepper_->run_until_idle();
    {
      const std::lock_guard lock{mutex_};
      is_ending_ = true;
    }
    changed_.notify_all();
    threads_.clear();
  }

  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;

  void post(std::function<void()> job) {
    if (stepper_ != nullptr) return stepper_->post(std::move(job));
    const std::lock_guard lock{mutex_};
    jobs_.push_back(std::move(job));
    if (idle_ < jobs_.size() && threads_.size() < most_threads_)
      threads_.emplace_back([this] { run(); });
    changed_.notify_one();
  }

 private:
  void run() {
    for (std::unique_lock lock{mutex_};; lock.lock()) {
      ++idle_;
      changed_.wait(lock, [this] { return !jobs_.empty() || is_ending_; });
      --idle_;
      if (jobs_.empty()) return;
      const std::function<void()> job = std::move(jobs_.front());
      jobs_.pop_front();
      lock.unlock();
      job();
    }
  }

  std::size_t most_threads_;
  Stepper* stepper_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> jobs_;
  std::size_t idle_ = 0;
  bool is_ending_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace dibs::actors
