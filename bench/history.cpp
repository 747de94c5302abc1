#include "bench/contenders.hpp"
#include "bench/embedded.hpp"
#include "bench/mcp_wire.hpp"
#include "bench/report.hpp"
#include "messages/invariant.hpp"

namespace dibs::bench {
namespace {

constexpr std::size_t per_batch = 10'000;

/// The times at which a store's first and last tenth of a batch were made.
struct Eras {
  Instant early;
  Instant late;
};

/// Some agents, paths, environments and statuses are common throughout. The rare ones have a
/// hundred intents each, all among the oldest, which is the longest way for a list that starts from
/// the newest.
Eras close_many(const EngineOptions& options, std::size_t count) {
  Engine engine{options};
  std::minstd_rand random{7};
  for (std::size_t first = 0; first < count; first += per_batch) {
    std::vector<std::string> agents;
    call_many(engine, per_batch, [&](std::size_t i) {
      const bool is_rare = first + i < 100;
      CreateIntent create{.description = "Past work",
                          .claimed_by = agents.emplace_back(
                              is_rare ? "veteran" : fmt::format("agent-{}", random() % 50))};
      create.environment_id = is_rare ? "legacy" : default_environment;
      for (int file = 0; file < 3; ++file)
        create.files.push_back({is_rare ? fmt::format("attic/quirk{}_{}.py", i, file)
                                        : file_of(random() % most_clients, random() % 12),
                                level::read});
      return create;
    });
    call_many(engine, per_batch, [&](std::size_t i) -> Command {
      const IntentId id{first + i + 1};
      if (first + i < 100) return CancelIntent{id, agents[i], true};
      return CompleteIntent{id, agents[i], true};
    });
  }
  const auto made = [&](std::size_t id) { return engine.call(GetIntent{{id}}).get()->created_at; };
  return {made(per_batch / 10), made(count - per_batch / 10)};
}

constexpr std::array<const char*, 13> rows{"start-up, ms",
                                           "resident, MB",
                                           "a page with no filter, ms",
                                           "of a common status",
                                           "of a rare status",
                                           "of a common agent",
                                           "of a rare agent",
                                           "of a common part of a path",
                                           "of a rare part of a path",
                                           "of a rare environment",
                                           "created after a late time",
                                           "created before an early time",
                                           "of a part that no path has"};
using Column = std::array<double, rows.size()>;

Column measure_store(const Scratch& scratch, std::size_t closed, int rounds) {
  const EngineOptions options = engine_options(scratch);
  const Eras eras = in_own_process([&] { return close_many(options, closed); });
  const std::vector<ListIntents> lists{{},
                                       {.status = {IntentStatus::completed}},
                                       {.status = {IntentStatus::cancelled}},
                                       {.claimed_by = "agent-7"},
                                       {.claimed_by = "veteran"},
                                       {.file_path_contains = "router"},
                                       {.file_path_contains = "quirk"},
                                       {.environment_id = "legacy"},
                                       {.created_after = eras.late},
                                       {.created_before = eras.early},
                                       {.file_path_contains = "zebra"}};
  Column column = in_own_process([&] {
    Engine engine{options};
    Column pages{};
    for (std::size_t row = 2; const ListIntents& list : lists) {
      std::vector<double> times;
      while (std::ssize(times) < 20L * rounds) {
        const auto started = Stopwatch::now();
        INVARIANT(engine.call(list).get()->intents.empty() == (&list == &lists.back()));
        times.push_back(microseconds_since(started) / 1000);
      }
      pages[row++] = median(times);
    }
    return pages;
  });

  std::vector<double> starts;
  for (int round = 0; round < 3 * rounds; ++round) {
    const auto started = Stopwatch::now();
    Process server = serve(scratch.repository(), options.store);
    server.read_line();
    Process{{dibs_program(), "status", "--store", options.store}, scratch.repository()}.finish();
    starts.push_back(microseconds_since(started) / 1000);
    column[1] = std::max(column[1], resident_megabytes(server.id()));
    Process{{dibs_program(), "stop", "--store", options.store}, scratch.repository()}.finish();
  }
  column[0] = median(starts);
  return column;
}

}  // namespace

void measure_history(const Scratch& scratch, const Settings& settings, Targets& targets) {
  const Column small = measure_store(scratch, per_batch, settings.rounds);
  const Column large = measure_store(scratch, 100 * per_batch, settings.rounds);
  fmt::print(
      "\n## A long history\n\n| | 10,000 closed intents | 1,000,000 | ratio |\n| --- | ---: | ---: "
      "| ---: |\n");
  double worst_page = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    fmt::print("| {} | {:.2f} | {:.2f} | {:.2f} |\n", rows[row], small[row], large[row],
               large[row] / small[row]);
    if (row >= 2) worst_page = std::max(worst_page, large[row] / small[row]);
  }
  targets.at_most("a million closed intents: start-up against 10,000", large[0] / small[0], 2);
  targets.at_most("the same: resident memory", large[1] / small[1], 2);
  targets.at_most("the same: the worst kind of list page", worst_page, 3);
}

}  // namespace dibs::bench
