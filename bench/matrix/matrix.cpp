#include <sys/prctl.h>

#include "bench/contenders.hpp"
#include "bench/matrix/script.hpp"
#include "bench/report.hpp"
#include "messages/tools/catalog.hpp"

namespace dibs::bench {
namespace {

constexpr double most_floors = 3;
constexpr unsigned paced_clients = 16;

struct Cell {
  Row row;
  double p50 = 0;
  double p99 = 0;
  std::size_t calls = 0;
};

/// One interface on one store. It is flat, so that it can come from another process.
struct Column {
  std::array<Cell, 64> cells;
  std::size_t size = 0;
  double ping = 0;
  double sync = 0;
  double git_status = 0;

  void add(const std::map<Row, std::vector<double>>& times) {
    for (const auto& [row, samples] : times)
      cells.at(size++) = {row, median(samples), quantile(samples, 0.99), samples.size()};
  }

  [[nodiscard]] std::span<const Cell> all() const { return {cells.data(), size}; }

  [[nodiscard]] double floors(const Cell& cell) const {
    const bool writes =
        !cell.row.only_reads && tools::find_tool(cell.row.tool)->effect != tools::Effect::reads;
    return cell.p50 / (ping + (writes ? sync : 0));
  }
};

/// The stocked stores, of which each measurement gets a copy.
class Stores {
 public:
  explicit Stores(const Scratch& scratch) : paths(scratch), scratch_(scratch) {}

  EngineOptions copy_of(const Stock& stock) {
    auto& original = originals_[stock.name];
    if (original.empty()) {
      original = scratch_.fresh_directory();
      in_own_process([&] {
        fill_store({.root = paths.top, .store = original}, stock, paths);
        return true;
      });
    }
    const auto copy = scratch_.fresh_directory();
    std::filesystem::copy(original, copy, std::filesystem::copy_options::recursive);
    Process{{"git", "checkout", "-q", "."}, paths.top}.finish();
    ::sync();
    return {.root = paths.top, .store = copy};
  }

  const Paths paths;

 private:
  const Scratch& scratch_;
  std::map<std::string_view, std::filesystem::path> originals_;
};

void repeat_for(double seconds, const std::function<void()>& round) {
  for (const Window window{seconds}; !window.is_over();) round();
}

/// Floors are taken between the calls, so that a slow spell of the machine falls on both.
Column time_one_at_a_time(const Scratch& scratch, const Paths& paths, const Client& client,
                          Script script, Interface interface, double seconds) {
  const SyncedFile file{scratch};
  std::vector<double> pings;
  std::vector<double> syncs;
  std::vector<double> statuses;
  // The first analysis has a table of its own.
  script.use_changes();
  script.times.clear();
  // Reads come first, while the store is the same for each interface.
  repeat_for(seconds / 2, [&] { script.read_lists(); });
  repeat_for(seconds / 4, [&] { script.read_views(); });
  repeat_for(seconds, [&] {
    for (const auto use : {&Script::use_intents, &Script::use_plans}) {
      (script.*use)();
      syncs.push_back(microseconds_for([&] { file.append(); }));
      pings.push_back(client.ping());
    }
  });
  repeat_for(seconds / 4, [&] { script.claim_widely(); });
  repeat_for(seconds, [&] {
    script.use_changes();
    statuses.push_back(microseconds_for([&] {
      Process{{"git", "status", "--porcelain"}, paths.top}.finish();
    }));
  });
  if (interface != Interface::http) script.keep_up(scratch.fresh_directory());

  for (const tools::Tool& tool : tools::all_tools()) {
    const auto row = script.times.lower_bound({tool.name});
    if (!tool.is_local && (row == script.times.end() || row->first.tool != tool.name))
      throw std::runtime_error(fmt::format("the matrix never calls {}", tool.name));
  }
  Column column{.ping = median(pings), .sync = median(syncs), .git_status = median(statuses)};
  column.add(script.times);
  return column;
}

/// Each call is due at a time that was set beforehand, and is timed from then.
Column time_at_a_fixed_rate(const std::function<Client()>& connect, const Paths& paths,
                            const Stock& stock, double rate, double seconds) {
  ::prctl(PR_SET_TIMERSLACK, 1);
  std::vector<Client> clients(paced_clients);
  std::ranges::generate(clients, connect);
  Script{clients.front(), paths, stock, 1}.use_plans();
  std::vector<std::future<std::map<Row, std::vector<double>>>> runs;
  runs.reserve(clients.size());
  for (unsigned seed = 2; const Client& client : clients) {
    runs.push_back(std::async(std::launch::async, [&, seed = seed++] {
      std::mt19937 random{seed};
      std::exponential_distribution gap{rate / paced_clients};
      Stopwatch::time_point due = Stopwatch::now();
      Script script{client, paths, stock, seed, [&] {
                      std::this_thread::sleep_until(due = later(due, gap(random)));
                      return microseconds_since(due);
                    }};
      // It ends by the schedule, so that no call that is late goes uncounted.
      for (const Stopwatch::time_point end = later(due, seconds); due < end;) {
        script.use_intents();
        script.use_plans();
      }
      return script.times;
    }));
  }
  std::map<Row, std::vector<double>> all;
  for (auto& run : runs) {
    for (const auto& [row, times] : run.get())
      std::ranges::copy(times, std::back_inserter(all[Row{}]));
  }
  Column column;
  column.add(all);
  return column;
}

std::string name_of(const Row& row) {
  return fmt::format("`{}`{}{}", row.tool, row.variant.empty() ? "" : ", ", row.variant);
}

/// Prints the rows, worst first within each reach, and adds the worst single item as a target.
void report(const std::vector<std::pair<std::string, Column>>& columns, Targets& targets) {
  struct Line {
    double worst = 0;
    std::string cells;
    double p99 = 0;
  };
  std::map<Row, Line> lines;
  for (const Cell& cell : columns.front().second.all()) lines[cell.row];
  std::string heads, rules, pings, syncs, statuses;
  std::size_t items = 0;
  std::size_t items_over = 0;
  for (const auto& [name, column] : columns) {
    heads += fmt::format(" {} |", name);
    rules += " ---: |";
    pings += fmt::format(" {:.0f} |", column.ping);
    syncs += fmt::format(" {:.0f} |", column.sync);
    statuses += fmt::format(" {:.0f} |", column.git_status);
    const auto cells = column.all();
    for (auto& [row, line] : lines) {
      const auto cell = std::ranges::find(cells, row, &Cell::row);
      const double floors = cell == cells.end() ? 0 : column.floors(*cell);
      const bool is_over = row.reach == Reach::item && floors > most_floors;
      items += row.reach == Reach::item ? 1 : 0;
      items_over += is_over ? 1 : 0;
      line.worst = std::max(line.worst, floors);
      if (floors > 0) line.p99 = std::max(line.p99, cell->p99);
      line.cells += floors == 0 ? " |"
                                : fmt::format(" {0}{1:.0f} ({2:.{3}f}x){0} |", is_over ? "**" : "",
                                              cell->p50, floors, floors < 10 ? 1 : 0);
    }
  }
  std::vector<std::pair<Row, Line>> ranked(lines.begin(), lines.end());
  std::ranges::sort(ranked, {}, [](const auto& each) {
    return std::pair{each.first.reach, -each.second.worst};
  });
  fmt::print(
      "\n## Every tool through every interface\n\n| p50, µs (times its floor) |{} worst p99 |\n",
      heads);
  fmt::print("| --- |{} ---: |\n| floor: a ping |{}\n| floor of a write: also a sync |{}\n", rules,
             pings, syncs);
  fmt::print("| `git status`, for comparison |{}\n", statuses);
  for (std::optional<Reach> reach; const auto& [row, line] : ranked) {
    if (std::exchange(reach, row.reach) != row.reach)
      fmt::print("| **{}** |\n", reach_names[static_cast<std::size_t>(row.reach)]);
    fmt::print("| {} |{} {:.0f} |\n", name_of(row), line.cells, line.p99);
  }
  targets.at_most(fmt::format("single-item calls: the worst against its floor ({} of {} are over)",
                              items_over, items),
                  ranked.front().second.worst, most_floors);
}

}  // namespace

void measure_matrix(const Scratch& scratch, const Settings& settings, Targets& targets) {
  Stores stores{scratch};
  const double seconds = settings.seconds * settings.rounds;
  std::vector<std::pair<std::string, Column>> columns;
  std::string paced;
  for (const Stock& stock : stocks) {
    for (std::size_t i = 0; i < interface_names.size(); ++i) {
      const auto interface = static_cast<Interface>(i);
      const std::string name = fmt::format("{} {}", interface_names[i], stock.name);
      if (!settings.wants(name)) continue;
      EngineOptions options = stores.copy_of(stock);
      columns.emplace_back(name, in_own_process([&] {
                             const auto connect = open_store(interface, options);
                             const Client client = connect();
                             return time_one_at_a_time(scratch, stores.paths, client,
                                                       {client, stores.paths, stock, 2}, interface,
                                                       seconds);
                           }));
      if (interface == Interface::cli) continue;
      options = stores.copy_of(stock);
      const Cell cell = in_own_process([&] {
                          return time_at_a_fixed_rate(open_store(interface, options), stores.paths,
                                                      stock, settings.rate, seconds);
                        }).cells.front();
      paced += fmt::format("| {} | {} | {:.0f} | {:.0f} |\n", name, cell.calls, cell.p50, cell.p99);
    }
  }
  if (columns.empty()) return;
  report(columns, targets);
  fmt::print("\n## At a fixed rate of {} calls a second\n\n| | calls | p50, µs | p99, µs |\n",
             settings.rate);
  fmt::print("| --- | ---: | ---: | ---: |\n{}", paced);
}

}  // namespace dibs::bench
