#include "actors/core/loop.hpp"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <caf/actor_system.hpp>
#include <caf/actor_system_config.hpp>
#include <caf/group.hpp>
#include <caf/mailbox_element.hpp>
#include <caf/resumable.hpp>
#include <caf/scheduler/abstract_coordinator.hpp>

#include <deque>
#include <future>
#include <thread>

#include "messages/invariant.hpp"

namespace dibs::actors {
namespace {

namespace asio = boost::asio;

/// CAF's own clock wakes its thread for every actor that ends, to cancel timers that it never set.
class NoTimers final : public caf::actor_clock {
 public:
  void set_ordinary_timeout(time_point, caf::abstract_actor*, caf::atom_value,
                            std::uint64_t) override {
    refuse();
  }
  void set_multi_timeout(time_point, caf::abstract_actor*, caf::atom_value,
                         std::uint64_t) override {
    refuse();
  }
  void set_request_timeout(time_point, caf::abstract_actor*, caf::message_id) override { refuse(); }
  void schedule_message(time_point, caf::strong_actor_ptr, caf::mailbox_element_ptr) override {
    refuse();
  }
  void schedule_message(time_point, caf::group, caf::strong_actor_ptr, caf::message) override {
    refuse();
  }
  void cancel_ordinary_timeout(caf::abstract_actor*, caf::atom_value) override {}
  void cancel_request_timeout(caf::abstract_actor*, caf::message_id) override {}
  void cancel_timeouts(caf::abstract_actor*) override {}
  void cancel_all() override {}

 private:
  static void refuse() {
    invariant_failed("no actor on a loop sets a CAF timer", __FILE__, __LINE__);
  }
};

/// A CAF scheduler whose one worker is the thread of an Asio context.
class LoopScheduler final : public caf::scheduler::abstract_coordinator, caf::execution_unit {
 public:
  LoopScheduler(caf::actor_system& system, Loop& loop)
      : abstract_coordinator(system), execution_unit(&system), loop(loop), io_(loop.io()) {}

  Loop& loop;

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
    abstract_coordinator::start();
  }

  void stop() override {
    stop_actors();
    asio::post(io_, [this] {
      while (!ready_.empty()) run_ready();
      io_.stop();
    });
    worker_.join();
  }

 private:
  /// Actors that keep each other busy must leave room for the context's other work.
  static constexpr int most_turns = 256;

  void run_ready() {
    will_run_ = true;
    for (int turns = 0; !ready_.empty() && turns < most_turns; ++turns, ready_.pop_front()) {
      caf::resumable* job = ready_.front();
      if (job->resume(this, max_throughput()) == caf::resumable::resume_later) {
        ready_.push_back(job);
      } else {
        intrusive_ptr_release(job);
      }
    }
    will_run_ = !ready_.empty();
    if (will_run_) asio::post(io_, [this] { run_ready(); });
  }

  asio::io_context& io_;
  std::deque<caf::resumable*> ready_;
  bool will_run_ = false;
  NoTimers clock_;
  std::thread worker_;
};

}  // namespace

Loop::Loop()
    : io_(std::make_unique<asio::io_context>(1)),
      config_(std::make_unique<caf::actor_system_config>()) {
  config_->module_factories.emplace_back(
      [this](caf::actor_system& system) { return new LoopScheduler(system, *this); });
  system_ = std::make_unique<caf::actor_system>(*config_);
}

Loop::~Loop() = default;

Loop* Loop::of(caf::actor_system& system) {
  auto* scheduler = dynamic_cast<LoopScheduler*>(&system.scheduler());
  return scheduler == nullptr ? nullptr : &scheduler->loop;
}

void Loop::post(std::function<void()> work) {
  asio::post(*io_, std::move(work));
}

void Loop::run(const std::function<void()>& work) {
  std::packaged_task<void()> task{work};
  std::future<void> done = task.get_future();
  asio::post(*io_, [task = std::move(task)]() mutable { task(); });
  done.get();
}

}  // namespace dibs::actors
