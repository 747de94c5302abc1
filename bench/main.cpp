#include <sys/resource.h>

#include <CLI/CLI.hpp>

#include <csignal>

#include "bench/report.hpp"

namespace dibs::bench {
namespace {

using Section = std::pair<std::string, void (*)(const Scratch&, const Settings&, Targets&)>;

int run(int argc, char** argv) {
  const std::vector<Section> sections{
      {"throughput", measure_throughput}, {"matrix", measure_matrix},
      {"scaling", measure_scaling},       {"footprint", measure_footprint},
      {"commands", measure_commands},     {"board", measure_board},
      {"history", measure_history},       {"plans", measure_plans},
      {"changes", measure_changes}};
  Settings settings;
  std::vector<std::string> chosen;
  std::string directory = "build";
  CLI::App app{"Measures dibs beside its peers, on loopback, and prints Markdown."};
  app.add_option("sections", chosen, "Only these")->check(CLI::IsMember(sections));
  app.add_option("--seconds", settings.seconds, "Length of each measurement")
      ->check(CLI::Range(0.01, 60.0));
  app.add_option("--rounds", settings.rounds, "Each figure is the median of so many")
      ->check(CLI::Range(1, 99));
  app.add_option("--only", settings.only, "Contenders or columns whose name holds one of these")
      ->delimiter(',');
  app.add_option("--rate", settings.rate, "Calls a second, in the matrix's fixed-rate runs")
      ->check(CLI::Range(100.0, 1e6));
  app.add_option("--clients", settings.clients)->delimiter(',')->check(CLI::Range(1, most_clients));
  app.add_option("--workloads", settings.workloads,
                 "0 spread-out files, 1 one hot file, 2 patterns")
      ->delimiter(',')
      ->check(CLI::Range(0, 2));
  app.add_option("--directory", directory, "On the disk to be measured")
      ->check(CLI::ExistingDirectory);
  CLI11_PARSE(app, argc, argv);

  const Scratch scratch{directory};
  Targets targets;
  for (const auto& [name, measure] : sections) {
    if (chosen.empty() || std::ranges::count(chosen, name) > 0) measure(scratch, settings, targets);
    std::fflush(stdout);
  }
  targets.print();
  return 0;
}

}  // namespace
}  // namespace dibs::bench

int main(int argc, char** argv) {
  std::signal(SIGPIPE, SIG_IGN);
  if (rlimit files{}; ::getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    ::setrlimit(RLIMIT_NOFILE, &files);
  }
  try {
    return dibs::bench::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "dibs-bench: %s\n", error.what());
    return 1;
  }
}
