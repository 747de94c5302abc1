#include "transports/server/loop.hpp"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <caf/actor_system.hpp>
#include <caf/actor_system_config.hpp>
#include <caf/detail/thread_safe_actor_clock.hpp>
#include <caf/resumable.hpp>
#include <caf/scheduler/abstract_coordinator.hpp>

#include <deque>
#include <future>
#include <thread>

namespace dibs::server {
namespace {

namespace asio = boost::asio;

/// A CAF scheduler whose one worker is the thread of an Asio context.
class LoopScheduler final : public caf::scheduler::abstract_coordinator, caf::execution_unit {
 public:
  LoopScheduler(caf::actor_system& system, asio::io_context& io)
      : abstract_coordinator(system), execution_unit(&system), io_(io) {}

  void enqueue(caf::resumable* job) override {
    if (io_.get_executor().running_in_this_thread()) return exec_later(job);
    asio::post(io_, [this, job] {
      ready_.push_back(job);
      run_ready();
    });
  }

  void exec_later(caf::resumable* job) override {
    ready_.push_back(job);
    if (!std::exchange(will_run_, true)) asio::post(io_, [this] { run_ready(); });
  }

  caf::actor_clock& clock() noexcept override { return clock_; }

  void start() override {
    worker_ = std::thread{[this] {
      const auto keep_running = asio::make_work_guard(io_);
      io_.run();
    }};
    ::pthread_setname_np(worker_.native_handle(), "dibs.loop");
    timer_ = std::thread{[this] { clock_.run_dispatch_loop(); }};
    abstract_coordinator::start();
  }

  void stop() override {
    stop_actors();
    asio::post(io_, [this] {
      run_ready();
      io_.stop();
    });
    worker_.join();
    clock_.cancel_dispatch_loop();
    timer_.join();
  }

 private:
  /// Work comes in through the sockets alone, so this always runs dry.
  void run_ready() {
    will_run_ = true;
    for (; !ready_.empty(); ready_.pop_front()) {
      caf::resumable* job = ready_.front();
      if (job->resume(this, max_throughput()) == caf::resumable::resume_later) {
        ready_.push_back(job);
      } else {
        intrusive_ptr_release(job);
      }
    }
    will_run_ = false;
  }

  asio::io_context& io_;
  std::deque<caf::resumable*> ready_;
  bool will_run_ = false;
  caf::detail::thread_safe_actor_clock clock_;
  std::thread worker_;
  std::thread timer_;
};

}  // namespace

Loop::Loop() : config_(std::make_unique<caf::actor_system_config>()) {
  config_->module_factories.emplace_back(
      [this](caf::actor_system& system) { return new LoopScheduler(system, io_); });
  system_ = std::make_unique<caf::actor_system>(*config_);
}

Loop::~Loop() = default;

void Loop::run(const std::function<void()>& work) {
  std::packaged_task<void()> task{work};
  std::future<void> done = task.get_future();
  asio::post(io_, [task = std::move(task)]() mutable { task(); });
  done.get();
}

}  // namespace dibs::server
