#include <deque>
#include <latch>

#include "bench/contenders.hpp"
#include "bench/embedded.hpp"
#include "bench/process.hpp"
#include "bench/report.hpp"

namespace dibs::bench {
namespace {

struct Crowded {
  Figures alone;
  Figures together;
  double kilobytes_each = 0;
};

Crowded claim_among(const Scratch& scratch, std::size_t live, double seconds) {
  Engine engine{engine_options(scratch)};
  const double empty = resident_megabytes(::getpid());
  hold_many(engine, live);
  const double each = (resident_megabytes(::getpid()) - empty) * 1000 / static_cast<double>(live);
  return {run_embedded(engine, {Workload::spread, 1, seconds}),
          run_embedded(engine, {Workload::spread, 64, seconds}), each};
}

/// Times a release that grants the file to the next waiter. The old holder then queues again.
Figures hand_over_among(const Scratch& scratch, std::size_t waiting, double seconds) {
  Engine engine{engine_options(scratch)};
  const auto claim = [](std::string agent) {
    return CreateIntent{{{"package.json"}}, "Hot edit", std::move(agent)};
  };
  std::deque<std::future<Response<IntentReply>>> queue;
  for (std::size_t i = 0; i <= waiting; ++i)
    queue.push_back(engine.call(claim(fmt::format("agent-{}", i))));
  queue.back().wait();

  Window window{seconds};
  for (; !window.is_over(); queue.pop_front()) {
    const Intent holder = *queue.front().get();
    const auto started = Stopwatch::now();
    if (!engine.call(CompleteIntent{holder.id, holder.claimed_by}).get()) {
      throw std::runtime_error("the next waiter did not get the file");
    }
    window.count_timed(started);
    queue.emplace_back(engine.call(claim(holder.claimed_by))).wait();
  }
  return window.figures();
}

/// The median time between a release's reply and its waiter's, over that of a bare sync.
double waiters_lag(const Scratch& scratch, double seconds) {
  Engine engine{engine_options(scratch)};
  const SyncedFile file{scratch};
  const auto claim = [&](const char* agent) {
    return engine.call(CreateIntent{{{"package.json"}}, "Hot edit", agent}).get()->id;
  };
  std::vector<double> lags;
  std::vector<double> syncs;
  for (const Window window{seconds}; !window.is_over();) {
    const IntentId holder = claim("ann");
    const IntentId waiter = claim("bob");
    std::array<Stopwatch::time_point, 2> times;
    const auto both = std::make_shared<std::latch>(2);
    const auto note = [&](std::size_t which) {
      return [&time = times[which], both](const Response<IntentReply>& /*reply*/) {
        time = Stopwatch::now();
        both->count_down();
      };
    };
    engine.call(WaitForIntent{waiter}, note(1));
    engine.call(CompleteIntent{holder, "ann"}, note(0));
    both->wait();
    lags.push_back(std::chrono::duration<double, std::micro>{times[1] - times[0]}.count());
    engine.call(CompleteIntent{waiter, "bob"}).wait();
    syncs.push_back(microseconds_for([&] { file.append(); }));
  }
  return median(lags) / median(syncs);
}

}  // namespace

void measure_scaling(const Scratch& scratch, const Settings& settings, Targets& targets) {
  constexpr std::array<std::size_t, 2> live{10, 100'000};
  constexpr std::array<std::size_t, 2> waiting{10, 10'000};
  std::array<std::vector<Figures>, 2> alone;
  std::array<std::vector<Figures>, 2> together;
  std::array<std::vector<Figures>, 2> hand_over;
  std::vector<double> kilobytes;
  for (int round = 0; round < settings.rounds; ++round) {
    for (const std::size_t size : {0, 1}) {
      const Crowded crowded =
          in_own_process([&] { return claim_among(scratch, live[size], settings.seconds); });
      alone[size].push_back(crowded.alone);
      together[size].push_back(crowded.together);
      if (size == 1) kilobytes.push_back(crowded.kilobytes_each);
      hand_over[size].push_back(in_own_process(
          [&] { return hand_over_among(scratch, waiting[size], settings.seconds); }));
    }
  }

  fmt::print("\n## Scaling, embedded\n\n| | with 10 | with many |\n| --- | ---: | ---: |\n");
  const auto row = [&](const char* what, const auto& rounds, double Figures::*figure) {
    const double few = median(rounds[0]).*figure;
    const double many = median(rounds[1]).*figure;
    fmt::print("| {} | {:.0f} | {:.0f} |\n", what, few, many);
    return many / few;
  };
  targets.at_most("a claim among 100,000 live intents: p50 against 10",
                  row("claim p50 among 100,000 live intents, one client, µs", alone, &Figures::p50),
                  2);
  targets.at_most("the same with 64 clients: time per operation against 10",
                  1 / row("operations/s among 100,000 live intents, 64 clients", together,
                          &Figures::per_second),
                  2);
  targets.at_most("a hand-over with 10,000 waiting: p50 against 10",
                  row("hand-over p50 with 10,000 waiting, µs", hand_over, &Figures::p50), 2);
  fmt::print("| resident memory for each live three-file intent, KB | | {:.1f} |\n",
             median(kilobytes));
  targets.at_most("from a release's reply to its waiter's: against one sync",
                  in_own_process([&] { return 100 * waiters_lag(scratch, settings.seconds); }), 10,
                  "%");
  targets.at_most("memory for each live three-file intent", median(kilobytes), 6, " KB");
}

}  // namespace dibs::bench
