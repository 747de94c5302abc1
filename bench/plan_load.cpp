#include "bench/plan_load.hpp"

#include <fmt/format.h>

#include <latch>

#include "bench/redis.hpp"

namespace dibs::bench {
namespace {

constexpr std::size_t task_count = 200'000;

/// Neighbours in the order of handing out want different files.
std::array<std::string, 3> files_of_task(std::size_t task) {
  return {file_of(task % most_clients, 0), file_of(task % most_clients, 1),
          file_of(task % most_clients, 2)};
}

class PlanRun {
 public:
  PlanRun(Engine& engine, const Load& load)
      : engine_(engine), window_(load.seconds), done_(load.clients) {
    for (int i = 0; i < load.clients; ++i) claim(fmt::format("agent-{}", i));
  }

  Figures figures() {
    done_.wait();
    return window_.figures();
  }

 private:
  // The callbacks all run on the engine's one loop, so the window needs no lock.
  void claim(const std::string& agent) {
    engine_.call(ClaimNext{"plan", agent}, [this, agent, asked = Stopwatch::now()](
                                               const Response<Handout>& reply) {
      if (!reply->task) throw std::runtime_error("the plan ran out; measure for fewer seconds");
      window_.count_timed(asked);
      engine_.call(UpdateTask{"plan", reply->task->id, {.status = TaskStatus::completed}, agent},
                   [this, agent](const Response<UpdatedTask>& done) {
                     if (done->status == TaskStatus::completed) window_.count();
                     window_.is_over() ? done_.count_down() : claim(agent);
                   });
    });
  }

  Engine& engine_;
  Window window_;
  std::latch done_;
};

constexpr std::string_view fill_script = R"(
for i = ARGV[1], ARGV[2] do redis.call('ZADD', 'ready', i, i) redis.call('HSET', 'files', i, ARGV[3 + i % 512]) end
return 1)";

constexpr std::string_view queue_script = R"(
local function files_of(task) return string.match(redis.call('HGET', 'files', task), '(%S+) (%S+) (%S+)') end
local agent, task = ARGV[1], ARGV[2]
if task == '' then
  task = redis.call('ZRANGE', 'ready', 0, 0)[1]
  local a, b, c = files_of(task)
  if redis.call('EXISTS', a, b, c) > 0 then return redis.error_reply('files are taken') end
  redis.call('ZREM', 'ready', task)
  redis.call('MSET', a, agent, b, agent, c, agent)
  redis.call('HSET', 'state', task, agent)
else
  if redis.call('HGET', 'state', task) ~= agent then return redis.error_reply('not the owner') end
  redis.call('DEL', files_of(task))
  redis.call('HSET', 'state', task, 'completed')
end
return task)";

}  // namespace

Figures drain_plan(const Scratch& scratch, const Load& load) {
  return in_own_process([&] {
    Engine engine{engine_options(scratch)};
    CreatePlan create{"Benchmark plan", "plan", std::vector<TaskFields>(task_count)};
    for (std::size_t i = 0; i < task_count; ++i) {
      const auto [a, b, c] = files_of_task(i);
      create.tasks[i] = {.name = fmt::format("Task {}", i), .files = Files{{a}, {b}, {c}}};
    }
    engine.call(std::move(create)).wait();
    rest(engine);
    return PlanRun{engine, load}.figures();
  });
}

Figures drain_redis_queue(const Scratch& scratch, const Load& load) {
  Redis redis{scratch};
  std::vector<std::string> fill{"EVAL", std::string{fill_script}, "0", "0",
                                std::to_string(task_count - 1)};
  for (std::size_t i = 0; i < most_clients; ++i)
    fill.push_back(fmt::to_string(fmt::join(files_of_task(i), " ")));
  redis.connect().exchange(redis_command({fill.begin(), fill.end()}));

  const std::string script = redis.load_script(queue_script);
  std::vector<Wire> wires;
  for (int i = 0; i < load.clients; ++i) {
    Wire& wire = wires.emplace_back(redis.connect());
    wire.request = [&](const Agent& agent) {
      return redis_command({"EVALSHA", script, "0", agent.name,
                            agent.step == Agent::Step::claim ? "" : agent.intent.c_str()});
    };
    wire.judge = [](const std::string& task, Agent& agent) {
      agent.intent = task;
      return Agent::Verdict::succeeded;
    };
  }
  return run_wires(wires, load);
}

}  // namespace dibs::bench
