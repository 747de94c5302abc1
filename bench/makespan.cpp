#include "bench/makespan.hpp"

#include <map>
#include <set>

#include "bench/embedded.hpp"

namespace dibs::bench {
namespace {

constexpr std::size_t agents = 16;
constexpr std::size_t task_count = 400;

struct Job {
  double minutes = 0;
  std::set<std::size_t> dependencies;
  std::set<std::size_t> files;
};

/// Each task takes 5 to 60 minutes, follows up to two earlier ones, and edits one to three files,
/// of which some are more popular than others.
std::vector<Job> seeded_jobs(unsigned seed, std::size_t files) {
  std::mt19937_64 random{seed};
  std::vector<Job> jobs(task_count);
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    jobs[i].minutes = static_cast<double>(5 + random() % 56);
    for (auto count = i == 0 ? 0 : random() % 3; count > 0; --count)
      jobs[i].dependencies.insert(random() % i);
    for (auto count = 1 + random() % 3; count > 0; --count) {
      const std::size_t one = random() % files;
      jobs[i].files.insert(std::min(one, random() % files));
    }
  }
  return jobs;
}

double lower_bound_of(const std::vector<Job>& jobs) {
  std::vector<double> ends;
  std::map<std::size_t, double> on_file;
  double all = 0;
  double bound = 0;
  for (const Job& job : jobs) {
    double start = 0;
    for (const std::size_t dependency : job.dependencies) start = std::max(start, ends[dependency]);
    bound = std::max(bound, ends.emplace_back(start + job.minutes));
    for (const std::size_t file : job.files) bound = std::max(bound, on_file[file] += job.minutes);
    all += job.minutes;
  }
  return std::max(bound, all / agents);
}

/// Runs the clock. `start` gives a job for an idle agent to begin now, if there is one.
template <class Start, class Finish>
double play(const std::vector<Job>& jobs, Start start, Finish finish) {
  std::set<std::size_t> idle;
  while (idle.size() < agents) idle.insert(idle.size());
  std::multimap<double, std::pair<std::size_t, std::size_t>> running;
  double now = 0;
  for (std::size_t finished = 0; finished < jobs.size();) {
    std::erase_if(idle, [&](std::size_t agent) {
      const std::optional<std::size_t> job = start(agent);
      if (job) running.emplace(now + jobs[*job].minutes, std::pair{agent, *job});
      return job.has_value();
    });
    if (running.empty()) throw std::runtime_error("the simulated plan is stuck");
    for (now = running.begin()->first; !running.empty() && running.begin()->first == now;
         ++finished) {
      const auto [agent, job] = running.extract(running.begin()).mapped();
      finish(agent, job);
      idle.insert(agent);
    }
  }
  return now;
}

double with_dibs(const Scratch& scratch, const std::vector<Job>& jobs) {
  Engine engine{engine_options(scratch)};
  CreatePlan create{"Simulated plan", "plan"};
  for (const Job& job : jobs) {
    std::vector<std::string> dependencies;
    Files files;
    for (const std::size_t dependency : job.dependencies)
      dependencies.push_back(std::to_string(dependency));
    for (const std::size_t file : job.files) files.push_back({"file" + std::to_string(file)});
    create.tasks.push_back({.id = std::to_string(create.tasks.size()),
                            .name = "Task",
                            .estimated_time = job.minutes,
                            .dependencies = dependencies,
                            .files = files});
  }
  engine.call(create).wait();
  return play(
      jobs,
      [&](std::size_t agent) -> std::optional<std::size_t> {
        const Handout handout = *engine.call(ClaimNext{"plan", std::to_string(agent)}).get();
        return handout.task ? std::optional{std::stoul(handout.task->id)} : std::nullopt;
      },
      [&](std::size_t agent, std::size_t job) {
        engine
            .call(UpdateTask{"plan",
                             std::to_string(job),
                             {.status = TaskStatus::completed},
                             std::to_string(agent)})
            .wait();
      });
}

double with_first_ready(const std::vector<Job>& jobs) {
  std::set<std::size_t> taken;
  std::set<std::size_t> done;
  std::set<std::size_t> held_files;
  std::map<std::size_t, std::size_t> waiting_with;
  const auto start = [&](std::size_t agent) -> std::optional<std::size_t> {
    for (std::size_t job = 0; job < jobs.size() && !waiting_with.contains(agent); ++job) {
      if (std::ranges::includes(done, jobs[job].dependencies) && taken.insert(job).second)
        waiting_with[agent] = job;
    }
    if (!waiting_with.contains(agent)) return std::nullopt;
    const auto& files = jobs[waiting_with[agent]].files;
    if (std::ranges::find_first_of(files, held_files) != files.end()) return std::nullopt;
    held_files.insert(files.begin(), files.end());
    return waiting_with.extract(agent).mapped();
  };
  return play(jobs, start, [&](std::size_t /*agent*/, std::size_t job) {
    done.insert(job);
    for (const std::size_t file : jobs[job].files) held_files.erase(file);
  });
}

}  // namespace

Makespan simulate_plan(const Scratch& scratch, unsigned seed, std::size_t files) {
  const std::vector<Job> jobs = seeded_jobs(seed, files);
  return {lower_bound_of(jobs), with_dibs(scratch, jobs), with_first_ready(jobs)};
}

}  // namespace dibs::bench
