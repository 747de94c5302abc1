#include <thread>

#include "bench/mcp_wire.hpp"
#include "bench/report.hpp"
#include "persistence/files.hpp"

namespace dibs::bench {
namespace {

/// A bridge that has made its first claim, and so has started the store's server.
class FirstClaim {
 public:
  FirstClaim(const Scratch& scratch, std::string store)
      : store_(std::move(store)),
        bridge_({dibs_program(), "mcp", "--store", store_}, scratch.repository()) {
    Wire wire = mcp_over_stdio(bridge_);
    Agent agent{0, Workload::spread};
    wire.judge(wire.exchange(wire.request(agent)), agent);
  }

  [[nodiscard]] pid_t server() const { return std::stoi(read_file(store_ + "/lock").value_or("")); }

  void stop() {
    bridge_.finish();
    Process{{dibs_program(), "stop", "--store", store_}, "."}.finish();
  }

 private:
  std::string store_;
  Process bridge_;
};

}  // namespace

void measure_footprint(const Scratch& scratch, const Settings& settings, Targets& targets) {
  std::vector<double> git;
  std::vector<double> first_claim;
  for (int round = 0; round < 5 * settings.rounds; ++round) {
    auto started = Stopwatch::now();
    Process{{"git", "--version"}, "."}.finish();
    git.push_back(microseconds_since(started) / 1000);

    const std::string store = scratch.fresh_directory();
    started = Stopwatch::now();
    FirstClaim claim{scratch, store};
    first_claim.push_back(microseconds_since(started) / 1000);
    claim.stop();
  }

  FirstClaim idle{scratch, scratch.fresh_directory()};
  const std::chrono::duration<double> rest{10 * settings.seconds};
  std::this_thread::sleep_for(rest / 10);
  const double busy_before = processor_seconds(idle.server());
  std::this_thread::sleep_for(rest);
  const double percent = (processor_seconds(idle.server()) - busy_before) / rest.count() * 100;
  const double megabytes = resident_megabytes(idle.server());
  idle.stop();

  fmt::print(
      "\n## Start-up and rest\n\n| | |\n| --- | ---: |\n| `git --version`, ms | {:.2f} |\n"
      "| from starting `dibs mcp` to the first claim's reply, with no server or store, ms | {:.1f} "
      "|\n"
      "| idle server, % of a processor | {:.3f} |\n| idle server, resident MB | {:.1f} |\n",
      median(git), median(first_claim), percent, megabytes);
  targets.at_most("first claim with no server: time against `git --version`",
                  median(first_claim) / median(git), 100);
  targets.at_most("idle server: processor", percent, 0.01, "%");
  targets.at_most("idle server: resident", megabytes, 40, " MB");
}

}  // namespace dibs::bench
