#include <map>

#include "bench/contenders.hpp"
#include "bench/report.hpp"

namespace dibs::bench {
namespace {

using Cell = std::tuple<Workload, int, std::string>;
using Results = std::map<Cell, Figures>;

bool takes_part(const Contender& contender, const Load& load, const Settings& settings) {
  return load.clients <= contender.most_clients &&
         std::ranges::count(contender.workloads, load.workload) > 0 &&
         settings.wants(contender.name);
}

/// The contenders take turns, so that a slow spell of the machine falls on all alike.
void measure_load(const std::vector<Contender>& contenders, const Load& load,
                  const Settings& settings, Results& results) {
  std::vector<std::vector<Figures>> rounds(contenders.size());
  for (int round = 0; round < settings.rounds; ++round) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      if (!takes_part(contenders[i], load, settings)) continue;
      ::sync();
      rounds[i].push_back(contenders[i].run(load));
    }
  }
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    if (rounds[i].empty()) continue;
    const Figures figures = results[{load.workload, load.clients, contenders[i].name}] =
        median(rounds[i]);
    fmt::print("| {} | {} | {:.0f} | {:.0f} | {:.0f} | {} |\n", load.clients, contenders[i].name,
               figures.per_second, figures.p50, figures.p99,
               figures.megabytes > 0 ? fmt::format("{:.0f}", figures.megabytes) : "");
    std::fflush(stdout);
  }
}

void add_targets(const Results& results, Targets& targets) {
  const auto compare = [&](int clients, const char* own, const char* peer, double target) {
    const auto ours = results.find({Workload::spread, clients, own});
    const auto theirs = results.find({Workload::spread, clients, peer});
    if (ours == results.end() || theirs == results.end()) return;
    if (clients == 1) {
      targets.at_most(fmt::format("{}, one client: p50 against {}", own, peer),
                      ours->second.p50 / theirs->second.p50, target);
    } else {
      targets.at_least(fmt::format("{}, {} clients: rate against {}", own, clients, peer),
                       ours->second.per_second / theirs->second.per_second, target);
    }
  };
  compare(64, "dibs, embedded", "Redis", 2);
  compare(most_clients, "dibs, embedded", "Redis", 3);
  compare(64, "dibs, HTTP", "etcd", 6);
  compare(64, "dibs, HTTP", "SDK server", 10);
  compare(1, "dibs, embedded", "bare append", 1.5);
  compare(1, "dibs, stdio", "SDK server", 1);
  compare(1, "dibs, HTTP", "SDK server", 1);
}

}  // namespace

void measure_throughput(const Scratch& scratch, const Settings& settings, Targets& targets) {
  const std::vector<Contender> contenders{dibs_embedded(scratch),    dibs_over_stdio(scratch),
                                          dibs_over_http(scratch),   redis_lock_script(scratch),
                                          etcd_transaction(scratch), do_nothing_sdk_server(),
                                          bare_append(scratch)};
  Results results;
  for (const int workload : settings.workloads) {
    fmt::print(
        "\n## Claim and release: {}\n\n| clients | | operations/s | claim p50, µs | p99, µs | MB "
        "|\n"
        "| ---: | --- | ---: | ---: | ---: | ---: |\n",
        workload_names.at(workload));
    for (const int clients : settings.clients) {
      measure_load(contenders, {static_cast<Workload>(workload), clients, settings.seconds},
                   settings, results);
    }
  }
  add_targets(results, targets);
}

}  // namespace dibs::bench
