#include <map>

#include "bench/embedded.hpp"
#include "bench/mcp_wire.hpp"
#include "bench/report.hpp"

namespace dibs::bench {
namespace {

/// Each row's times, in milliseconds.
using Samples = std::map<std::string, std::vector<double>>;

constexpr const char* git_row = "`git --version`";
constexpr const char* edit_row = "`dibs hook`, an edit that claims its file";
constexpr const char* status_row = "`dibs status`";

Samples time_commands(const Scratch& scratch, std::size_t live, int count) {
  const EngineOptions options = engine_options(scratch);
  hold_many(options, live);

  Samples samples;
  const auto time = [&](const char* row, const std::vector<std::string>& words,
                        const std::string& input = {}) {
    const auto started = Stopwatch::now();
    Process process{words, scratch.repository()};
    write_all(process.input(), input);
    process.finish();
    samples[row].push_back(microseconds_since(started) / 1000);
  };
  const auto dibs = [&](const char* command) {
    return std::vector<std::string>{dibs_program(), command, "--store", options.store};
  };
  const auto hook = [&](const char* row, const char* event, const char* tool,
                        const std::string& input) {
    time(
        row, dibs("hook"),
        fmt::format(
            R"({{"hook_event_name":"{}","session_id":"bench","tool_name":"{}","tool_input":{{{}}}}})",
            event, tool, input));
  };

  Process{dibs("status"), scratch.repository()}.finish();
  for (int i = 0; i < count; ++i) {
    const std::string file = fmt::format(R"("file_path":"{}")", file_of(i % most_clients, i % 12));
    time(git_row, {"git", "--version"});
    hook(edit_row, "PreToolUse", "Edit", file);
    hook("`dibs hook`, after an edit", "PostToolUse", "Edit", file);
    time(status_row, dibs("status"));
    hook("`dibs hook`, before a shell command", "PreToolUse", "Bash", R"("command":"make")");
    hook("`dibs hook`, after a shell command", "PostToolUse", "Bash", R"("command":"make")");
    hook("`dibs hook`, the end of a turn", "Stop", "", "");
  }
  Process{dibs("stop"), scratch.repository()}.finish();
  return samples;
}

}  // namespace

void measure_commands(const Scratch& scratch, const Settings& settings, Targets& targets) {
  Samples few = time_commands(scratch, 10, 20 * settings.rounds);
  Samples many = time_commands(scratch, 10'000, 20 * settings.rounds);
  fmt::print(
      "\n## Commands, as whole processes\n\n| p50, ms | 10 live intents | 10,000 |\n| --- | ---: | "
      "---: |\n");
  for (const auto& [row, times] : few)
    fmt::print("| {} | {:.2f} | {:.2f} |\n", row, median(times), median(many[row]));
  for (const char* row : {edit_row, status_row}) {
    targets.at_most(fmt::format("{}, 10 live intents: against {}", row, git_row),
                    median(few[row]) / median(few[git_row]), 5);
    targets.at_most("the same with 10,000", median(many[row]) / median(many[git_row]), 5);
  }
}

}  // namespace dibs::bench
