#include "bench/embedded.hpp"

#include <deque>
#include <latch>

#include <fmt/format.h>
#include "bench/process.hpp"

namespace dibs::bench {
namespace {

class EmbeddedRun {
 public:
  EmbeddedRun(Engine& engine, const Load& load)
      : engine_(engine), window_(load.seconds), done_(load.clients) {
    for (int i = 0; i < load.clients; ++i) agents_.emplace_back(i, load.workload);
    for (Agent& agent : agents_) take_step(agent, {});
  }

  Figures figures() {
    done_.wait();
    return window_.figures();
  }

 private:
  void take_step(Agent& agent, IntentId id) {
    const auto next = [this, &agent](const Response<IntentReply>& reply) {
      std::unique_lock lock{mutex_};
      const bool is_queued = reply->status == IntentStatus::queued;
      agent.advance(is_queued ? Agent::Verdict::queued : Agent::Verdict::succeeded, window_);
      lock.unlock();
      take_step(agent, reply->id);
    };
    const auto& [a, b, c] = agent.files;
    switch (agent.step) {
      case Agent::Step::claim:
        return engine_.call(CreateIntent{{{a}, {b}, {c}}, "Benchmark edit", agent.name}, next);
      case Agent::Step::wait: return engine_.call(WaitForIntent{id}, next);
      case Agent::Step::release: return engine_.call(CompleteIntent{id, agent.name}, next);
      case Agent::Step::done: return done_.count_down();
    }
  }

  Engine& engine_;
  std::mutex mutex_;
  Window window_;
  std::deque<Agent> agents_;
  std::latch done_;
};

}  // namespace

EngineOptions engine_options(const Scratch& scratch) {
  return {.root = scratch.repository(), .store = scratch.fresh_directory()};
}

Figures run_embedded(Engine& engine, const Load& load) {
  Figures figures = EmbeddedRun{engine, load}.figures();
  figures.megabytes = resident_megabytes(::getpid());
  return figures;
}

void rest(Engine& engine) {
  engine.call(ListPlans{}).wait();
  std::this_thread::sleep_for(std::chrono::milliseconds{300});
}

void call_many(Engine& engine, std::size_t count,
               const std::function<Command(std::size_t)>& command) {
  constexpr std::size_t at_once = 500;
  std::atomic<bool> was_refused = false;
  for (std::size_t first = 0; first < count; first += at_once) {
    const std::size_t end = std::min(count, first + at_once);
    const auto done = std::make_shared<std::latch>(end - first);
    for (std::size_t i = first; i < end; ++i) {
      engine.submit(command(i), {}, [&was_refused, done](const Outcome& outcome) {
        if (std::holds_alternative<Refusal>(outcome.reply)) was_refused = true;
        done->count_down();
      });
    }
    done->wait();
  }
  if (was_refused) throw std::runtime_error("a call was refused");
}

void hold_many(Engine& engine, std::size_t count) {
  call_many(engine, count, [](std::size_t i) {
    CreateIntent create{.description = "Long-lived work",
                        .claimed_by = fmt::format("holder-{}", i % 1000)};
    for (const char* kind : {"view", "model", "test"}) {
      create.files.push_back(
          {fmt::format("src/package{}/module{}/{}{}.ts", i % 24, i % 17, kind, i)});
    }
    return create;
  });
}

void hold_many(const EngineOptions& options, std::size_t count) {
  const std::function<bool()> fill = [&] {
    Engine engine{options};
    hold_many(engine, count);
    return true;
  };
  in_own_process(fill);
}

}  // namespace dibs::bench
