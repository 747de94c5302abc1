#pragma once

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace dibs::analysis {

/// Calls `work(i)` for each `i` below `count`, on every core, and passes on what it throws. Its
/// threads give way to all others, those that decide claims above all.
template <class Work>
void in_parallel(std::size_t count, const Work& work) {
  if (count == 1) return work(0);
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> workers(
      std::min<std::size_t>(count, std::max(1U, std::thread::hardware_concurrency())));
  for (auto& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      ::setpriority(PRIO_PROCESS, ::gettid(), 10);
      const sched_param none{};
      ::sched_setscheduler(0, SCHED_BATCH, &none);
      for (std::size_t i = next++; i < count; i = next++) work(i);
    });
  }
  for (auto& worker : workers) worker.get();
}

}  // namespace dibs::analysis
