#include "bench/contenders.hpp"
#include "bench/embedded.hpp"
#include "bench/mcp_wire.hpp"
#include "bench/report.hpp"
#include "messages/text.hpp"

namespace dibs::bench {
namespace {

/// A server with some live intents, whose board can be opened in Chromium.
class Watched {
 public:
  Watched(const Scratch& scratch, std::size_t live)
      : scratch_(scratch),
        store_(filled_store(scratch, live)),
        server_(serve(scratch.repository(), store_)),
        port_(port_in(server_.read_line())) {}

  [[nodiscard]] Process open_board() const {
    const std::string url =
        Process{{dibs_program(), "board", "--no-open", "--store", store_}, scratch_.repository()}
            .finish();
    Process viewer{{"node", "bench/board_viewer.mjs", std::string{trim(url)}}, "."};
    viewer.read_line();
    return viewer;
  }

  [[nodiscard]] double operations_per_second(double seconds) const {
    return run_over_http(server_.id(), port_, {Workload::spread, 64, seconds}).per_second;
  }

 private:
  static std::string filled_store(const Scratch& scratch, std::size_t live) {
    const EngineOptions options = engine_options(scratch);
    hold_many(options, live);
    return options.store;
  }

  const Scratch& scratch_;
  std::string store_;
  Process server_;
  int port_;
};

std::vector<double> milliseconds_to_page(const Watched& watched, int claims) {
  Process viewer = watched.open_board();
  std::vector<double> times;
  while (std::ssize(times) < claims) {
    write_all(viewer.input(), "claim\n");
    times.push_back(std::stod(viewer.read_line()));
  }
  viewer.finish();
  return times;
}

}  // namespace

void measure_board(const Scratch& scratch, const Settings& settings, Targets& targets) {
  fmt::print(
      "\n## The board\n\n| live intents | claim to page, p50, ms | worst | operations/s, no board "
      "| with a board open |\n| ---: | ---: | ---: | ---: | ---: |\n");
  for (const std::size_t live : {100, 10'000}) {
    const Watched watched{scratch, live};
    const std::vector<double> times = milliseconds_to_page(watched, 4 * settings.rounds);
    std::vector<double> unseen;
    std::vector<double> seen;
    for (int round = 0; round < settings.rounds; ++round) {
      unseen.push_back(watched.operations_per_second(3 * settings.seconds));
      Process viewer = watched.open_board();
      seen.push_back(watched.operations_per_second(3 * settings.seconds));
      viewer.finish();
    }
    fmt::print("| {} | {:.0f} | {:.0f} | {:.0f} | {:.0f} |\n", live, median(times),
               std::ranges::max(times), median(unseen), median(seen));
    targets.at_most(fmt::format("a claim on the board, {} live intents: p50", live), median(times),
                    250, " ms");
    targets.at_least("HTTP, 64 clients: rate with that board open against without",
                     median(seen) / median(unseen), 0.85);
  }
}

}  // namespace dibs::bench
