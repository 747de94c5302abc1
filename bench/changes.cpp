#include <fstream>

#include "analysis/facts/syntax.hpp"
#include "analysis/parallel.hpp"
#include "bench/mcp_wire.hpp"
#include "bench/report.hpp"
#include "bench/tree.hpp"
#include "persistence/files.hpp"

namespace dibs::bench {
namespace {

namespace fs = std::filesystem;

/// Some are imported by hundreds of files, and some by few.
constexpr std::array edited_files{"utils/text.py", "db/models/query.py", "core/paginator.py",
                                  "forms/widgets.py", "utils/functional.py"};

double parse_bare(const Tree& tree) {
  return in_own_process([&] {
    const auto started = Stopwatch::now();
    analysis::in_parallel(tree.sources.size(), [&](std::size_t i) {
      analysis::parse(*analysis::language_of(tree.sources[i].native()),
                      read_file(tree.sources[i]).value_or(""));
    });
    return microseconds_since(started) / 1000;
  });
}

struct Measured {
  double first_analysis_ms = 0;
  double cycle_ms = 0;
  double git_status_ms = 0;
  double reply_bytes = 0;
  double peak_megabytes = 0;
  double idle_p99 = 0;
  double busy_p99 = 0;
};

/// A server on a fresh store, and two agents' bridges to it.
class Session {
 public:
  Session(const Scratch& scratch, const Tree& tree)
      : top_(tree.top), store_(scratch.fresh_directory()) {
    server_.read_line();
  }

  /// The reply's own JSON.
  std::string call(std::string_view tool, const std::string& arguments, std::string_view expected) {
    const std::string response = changer_wire_.exchange(tool_call(tool, arguments) + '\n');
    after(response, expected);
    return std::string{after(response, R"("structuredContent":)")};
  }

  /// One claim and release every 2 ms, while `goes_on`.
  double claim_p99(const std::function<bool()>& goes_on) {
    std::vector<double> latencies;
    for (Agent agent{0, Workload::spread}; goes_on();
         std::this_thread::sleep_for(std::chrono::milliseconds{2})) {
      for (const auto step : {Agent::Step::claim, Agent::Step::release}) {
        agent.step = step;
        const auto started = Stopwatch::now();
        claimer_wire_.judge(claimer_wire_.exchange(claimer_wire_.request(agent)), agent);
        if (step == Agent::Step::claim) latencies.push_back(microseconds_since(started));
      }
    }
    return quantile(latencies, 0.99);
  }

  [[nodiscard]] pid_t server() const { return server_.id(); }

 private:
  fs::path top_;
  std::string store_;
  Process server_{{dibs_program(), "serve", "--http", "127.0.0.1:0", "--store", store_}, top_};
  Process changer_{{dibs_program(), "mcp", "--store", store_}, top_};
  Process claimer_{{dibs_program(), "mcp", "--store", store_}, top_};
  Wire changer_wire_ = mcp_over_stdio(changer_);
  Wire claimer_wire_ = mcp_over_stdio(claimer_);
};

void measure_cycles(Session& session, const Tree& tree, Measured& measured) {
  std::vector<double> cycles;
  std::vector<double> statuses;
  for (int round = 0; round < 15; ++round) {
    const std::string file =
        fmt::format("copy0/django/{}", edited_files[round % edited_files.size()]);
    auto started = Stopwatch::now();
    const std::string change = session.call(
        "start_controlled_change", fmt::format(R"("scope":["{}"],"intent":"Add a constant")", file),
        R"("edit_allowed":true)");
    std::ofstream{tree.top / file, std::ios::app} << "ADDED_" << started.time_since_epoch().count()
                                                  << " = 1\n";
    const std::string verdict =
        session.call("finish_controlled_change",
                     fmt::format(R"("intent_id":"{}")", first_value(change, R"("intent_id":")")),
                     R"("status":"accepted")");
    cycles.push_back(microseconds_since(started) / 1000);
    measured.reply_bytes =
        std::max(measured.reply_bytes, static_cast<double>(change.size() + verdict.size()));

    started = Stopwatch::now();
    Process{{"git", "status", "--porcelain"}, tree.top}.finish();
    statuses.push_back(microseconds_since(started) / 1000);
  }
  measured.cycle_ms = median(cycles);
  measured.git_status_ms = median(statuses);
}

Measured measure_tree(const Scratch& scratch, const Tree& tree) {
  Measured measured;
  {
    Session session{scratch, tree};
    const auto started = Stopwatch::now();
    session.call("analyze_repository", "", "run_id");
    measured.first_analysis_ms = microseconds_since(started) / 1000;
    measure_cycles(session, tree, measured);
    measured.peak_megabytes = resident_megabytes(session.server(), "VmHWM:");
  }
  Session session{scratch, tree};
  measured.idle_p99 = session.claim_p99([window = Window{1}] { return !window.is_over(); });
  auto analysing =
      std::async(std::launch::async, [&] { session.call("analyze_repository", "", "run_id"); });
  measured.busy_p99 = session.claim_p99(
      [&] { return analysing.wait_for(std::chrono::seconds{0}) != std::future_status::ready; });
  analysing.get();
  return measured;
}

}  // namespace

void measure_changes(const Scratch& scratch, const Settings& settings, Targets& targets) {
  fmt::print(
      "\n## Controlled changes, over stdio\n\n| tree | source files | bare parsing, ms | first "
      "analysis, ms | `git status`, ms | "
      "start, edit and finish, ms | largest replies, bytes | peak MB | claim p99 idle, µs | during "
      "the analysis, µs |\n"
      "| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: |\n");
  for (const auto& [name, copies] : {std::pair{"Django", 1}, {"ten copies", 10}}) {
    const Tree tree = plant_django(scratch, copies);
    std::vector<double> bare;
    std::vector<Measured> rounds;
    for (int round = 0; round < settings.rounds; ++round) {
      bare.push_back(parse_bare(tree));
      rounds.push_back(measure_tree(scratch, tree));
    }
    const auto middle = [&](double Measured::*figure) {
      std::vector<double> values(rounds.size());
      std::ranges::transform(rounds, values.begin(), figure);
      return median(values);
    };
    const Measured m{middle(&Measured::first_analysis_ms), middle(&Measured::cycle_ms),
                     middle(&Measured::git_status_ms),     middle(&Measured::reply_bytes),
                     middle(&Measured::peak_megabytes),    middle(&Measured::idle_p99),
                     middle(&Measured::busy_p99)};
    fmt::print(
        "| {} | {} | {:.0f} | {:.0f} | {:.1f} | {:.1f} | {:.0f} | {:.0f} | {:.0f} | {:.0f} |\n",
        name, tree.sources.size(), median(bare), m.first_analysis_ms, m.git_status_ms, m.cycle_ms,
        m.reply_bytes, m.peak_megabytes, m.idle_p99, m.busy_p99);
    targets.at_most(fmt::format("{}: first analysis against bare parsing", name),
                    m.first_analysis_ms / median(bare), 2);
    targets.at_most(fmt::format("{}: start, edit and finish against `git status`", name),
                    m.cycle_ms / m.git_status_ms, 5);
    targets.at_most(fmt::format("{}: replies in that cycle", name), m.reply_bytes / 1024, 4, " KB");
    if (copies == 1)
      targets.at_most(fmt::format("{}: peak memory", name), m.peak_megabytes, 110, " MB");
    targets.at_most(fmt::format("{}: claim p99 during a first analysis against idle", name),
                    m.busy_p99 / m.idle_p99, 5);
  }
}

}  // namespace dibs::bench
