#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "bench/workload.hpp"

namespace dibs::bench {

struct Settings {
  double seconds = 1;
  int rounds = 3;
  /// Calls a second, in the matrix's fixed-rate runs.
  double rate = 2000;
  /// Limit contenders and the matrix's columns to those whose name holds one of these.
  std::vector<std::string> only;
  std::vector<int> clients{1, 64, most_clients};
  std::vector<int> workloads{0, 1, 2};

  [[nodiscard]] bool wants(std::string_view name) const {
    return only.empty() || std::ranges::any_of(only, [&](const std::string& part) {
             return name.find(part) != std::string_view::npos;
           });
  }
};

/// Gathers how each figure stands against its target, for one Markdown table at the end.
class Targets {
 public:
  void at_least(std::string_view what, double measured, double target,
                std::string_view unit = "x") {
    add(what, measured, "at least", target, unit, measured >= target);
  }

  void at_most(std::string_view what, double measured, double target, std::string_view unit = "x") {
    add(what, measured, "at most", target, unit, measured <= target);
  }

  void print() const {
    fmt::print("\n## Targets\n\n| | measured | target | |\n| --- | --- | --- | --- |\n{}", rows_);
  }

 private:
  void add(std::string_view what, double measured, std::string_view bound, double target,
           std::string_view unit, bool is_met) {
    rows_ += fmt::format("| {} | {:.2f}{} | {} {}{} | {} |\n", what, measured, unit, bound, target,
                         unit, is_met ? "met" : "**missed**");
  }

  std::string rows_;
};

/// Each section measures, prints its table, and adds its targets.
void measure_throughput(const Scratch& scratch, const Settings& settings, Targets& targets);
void measure_matrix(const Scratch& scratch, const Settings& settings, Targets& targets);
void measure_scaling(const Scratch& scratch, const Settings& settings, Targets& targets);
void measure_plans(const Scratch& scratch, const Settings& settings, Targets& targets);
void measure_changes(const Scratch& scratch, const Settings& settings, Targets& targets);
void measure_commands(const Scratch& scratch, const Settings& settings, Targets& targets);
void measure_board(const Scratch& scratch, const Settings& settings, Targets& targets);
void measure_history(const Scratch& scratch, const Settings& settings, Targets& targets);
void measure_footprint(const Scratch& scratch, const Settings& settings, Targets& targets);

}  // namespace dibs::bench
