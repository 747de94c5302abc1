#include "bench/contenders.hpp"
#include "bench/makespan.hpp"
#include "bench/plan_load.hpp"
#include "bench/report.hpp"

namespace dibs::bench {
namespace {

constexpr std::array<std::string_view, 3> shapes{"wide", "one chain", "layered"};

/// Layers are 100 wide, and each task follows three of the layer before.
TaskFields task_in(std::size_t shape, std::size_t number) {
  constexpr std::size_t width = 100;
  std::vector<std::string> dependencies;
  if (shape == 1 && number > 0) dependencies = {std::to_string(number - 1)};
  for (std::size_t i = 0; shape == 2 && number >= width && i < 3; ++i) {
    dependencies.push_back(
        std::to_string((number / width - 1) * width + (number * 7 + i * 13) % width));
  }
  return {.id = std::to_string(number),
          .name = "Task",
          .dependencies = dependencies,
          .files = Files{{file_of(number % most_clients, 0)}}};
}

/// The mean microseconds of adding, claiming and completing a task while `size` are unfinished. A
/// mean, so that it counts the occasional pass that puts the whole order right.
std::array<double, 3> time_steps(const Scratch& scratch, std::size_t shape, std::size_t size,
                                 double seconds) {
  Engine engine{engine_options(scratch)};
  CreatePlan create{"Benchmark plan", "plan"};
  while (create.tasks.size() < size) create.tasks.push_back(task_in(shape, create.tasks.size()));
  engine.call(std::move(create)).wait();
  rest(engine);

  std::array<double, 3> spent{};
  const auto timed = [&](std::size_t step, auto call) {
    const auto started = Stopwatch::now();
    auto reply = *engine.call(std::move(call)).get();
    spent[step] += microseconds_since(started);
    return reply;
  };
  std::size_t rounds = 0;
  for (const Window window{seconds}; !window.is_over(); ++rounds) {
    timed(0, AddTask{"plan", task_in(shape, size + rounds)});
    const Task task = timed(1, ClaimNext{"plan", "agent"}).task.value_or(Task{});
    timed(2, UpdateTask{"plan", task.id, {.status = TaskStatus::completed}, "agent"});
  }
  for (double& step : spent) step /= static_cast<double>(rounds);
  return spent;
}

void measure_rate(const Scratch& scratch, const Settings& settings, Targets& targets) {
  const Load load{Workload::spread, 64, settings.seconds};
  std::array<std::vector<Figures>, 3> rounds;
  for (int round = 0; round < settings.rounds; ++round) {
    rounds[0].push_back(drain_plan(scratch, load));
    rounds[1].push_back(dibs_embedded(scratch).run(load));
    rounds[2].push_back(drain_redis_queue(scratch, load));
  }
  fmt::print(
      "\n## Taking and completing tasks, 64 agents\n\n| | operations/s | claim p50, µs | p99, µs "
      "|\n"
      "| --- | ---: | ---: | ---: |\n");
  std::array<double, 3> rates{};
  for (std::size_t i = 0; const char* name : {"dibs, embedded", "dibs, plain claim and release",
                                              "Redis ready-queue"}) {
    const Figures figures = median(rounds[i]);
    fmt::print("| {} | {:.0f} | {:.0f} | {:.0f} |\n", name, rates[i++] = figures.per_second,
               figures.p50, figures.p99);
  }
  targets.at_least("tasks, 64 agents: rate against plain claim and release", rates[0] / rates[1],
                   0.5);
  targets.at_least("tasks, 64 agents: rate against a Redis ready-queue", rates[0] / rates[2], 1);
}

void measure_size(const Scratch& scratch, const Settings& settings, Targets& targets) {
  fmt::print(
      "\n## Large plans, one agent, mean µs\n\n| shape | tasks | add | claim_next | complete |\n"
      "| --- | ---: | ---: | ---: | ---: |\n");
  double worst = 0;
  for (std::size_t shape = 0; shape < shapes.size(); ++shape) {
    const auto row = [&](std::size_t size) {
      const auto spent =
          in_own_process([&] { return time_steps(scratch, shape, size, settings.seconds); });
      fmt::print("| {} | {} | {:.0f} |\n", shapes[shape], size, fmt::join(spent, " | "));
      return spent;
    };
    const auto small = row(1000);
    const auto large = row(100'000);
    for (std::size_t step = 0; step < small.size(); ++step)
      worst = std::max(worst, large[step] / small[step]);
  }
  targets.at_most("add, claim or complete among 100,000 tasks: the worst against 1,000", worst, 3);
}

void measure_makespan(const Scratch& scratch, Targets& targets) {
  constexpr unsigned seeds = 5;
  fmt::print(
      "\n## Time for 16 simulated agents to finish 400 tasks, over the lower bound\n\n"
      "| shared files | dibs, mean of {} seeds | worst | first ready, then wait for files |\n"
      "| ---: | ---: | ---: | ---: |\n",
      seeds);
  double worst_mean = 0;
  for (const std::size_t files : {30, 100, 300}) {
    double mean = 0;
    double worst = 0;
    double naive = 0;
    for (unsigned seed = 1; seed <= seeds; ++seed) {
      const Makespan span = in_own_process([&] { return simulate_plan(scratch, seed, files); });
      mean += span.dibs / span.lower_bound / seeds;
      worst = std::max(worst, span.dibs / span.lower_bound);
      naive += span.first_ready / span.lower_bound / seeds;
    }
    fmt::print("| {} | {:.2f} | {:.2f} | {:.2f} |\n", files, mean, worst, naive);
    worst_mean = std::max(worst_mean, mean);
  }
  targets.at_most("time to finish a plan: the worst mean against the lower bound", worst_mean,
                  1.15);
}

}  // namespace

void measure_plans(const Scratch& scratch, const Settings& settings, Targets& targets) {
  measure_rate(scratch, settings, targets);
  measure_size(scratch, settings, targets);
  measure_makespan(scratch, targets);
}

}  // namespace dibs::bench
