#include "transports/server/metrics.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>

#include "transports/version.hpp"

namespace dibs::server {
namespace {

std::string family(std::string_view name, std::string_view type, std::string_view help) {
  return fmt::format("# HELP {0} {2}\n# TYPE {0} {1}\n", name, type, help);
}

template <class Number>
std::string single(std::string_view name, std::string_view type, std::string_view help,
                   Number value) {
  return family(name, type, help) + fmt::format("{} {}\n", name, value);
}

long resident_bytes() {
  long pages = 0;
  std::ifstream{"/proc/self/statm"} >> pages >> pages;
  return pages * ::sysconf(_SC_PAGESIZE);
}

}  // namespace

void Metrics::count_call(const tools::Tool& tool, const Outcome& outcome,
                         std::chrono::duration<double> time) {
  Calls& calls = calls_[&tool];
  ++calls.by_time[std::ranges::lower_bound(bounds_in_seconds, time.count()) -
                  bounds_in_seconds.begin()];
  calls.seconds += time.count();
  if (const auto* refusal = std::get_if<Refusal>(&outcome.reply))
    calls.refusals.add(refusal->code, 1);
}

std::string Metrics::exposition(const Status* status) const {
  std::string text = family("dibs_build_info", "gauge", "The server's version.") +
                     fmt::format("dibs_build_info{{version=\"{}\"}} 1\n", version);
  if (status != nullptr) {
    text += family("dibs_intents", "gauge", "Live intents.");
    text +=
        fmt::format("dibs_intents{{status=\"active\"}} {}\ndibs_intents{{status=\"queued\"}} {}\n",
                    status->active, status->queued);
  }
  text += single("dibs_connections", "gauge", "Open connections, over the socket and HTTP.",
                 connections);

  text += family("dibs_call_duration_seconds", "histogram",
                 "From a call's arrival to its reply, waits included.");
  std::string refusals = family("dibs_refusals_total", "counter", "Calls that were refused.");
  for (const auto& [tool, calls] : calls_) {
    std::uint64_t count = 0;
    for (std::size_t i = 0; i < calls.by_time.size(); ++i) {
      text +=
          fmt::format("dibs_call_duration_seconds_bucket{{tool=\"{}\",le=\"{}\"}} {}\n", tool->name,
                      i < bounds_in_seconds.size() ? fmt::to_string(bounds_in_seconds[i]) : "+Inf",
                      count += calls.by_time[i]);
    }
    text += fmt::format(
        "dibs_call_duration_seconds_sum{{tool=\"{0}\"}} "
        "{1}\ndibs_call_duration_seconds_count{{tool=\"{0}\"}} {2}\n",
        tool->name, calls.seconds, count);
    for (std::size_t code = 0; const std::uint64_t refused : calls.refusals.counts) {
      if (refused > 0)
        refusals += fmt::format("dibs_refusals_total{{tool=\"{}\",code=\"{}\"}} {}\n", tool->name,
                                name_of(static_cast<Code>(code)), refused);
      ++code;
    }
  }
  return text + refusals +
         single("process_cpu_seconds_total", "counter", "Processor time.",
                static_cast<double>(std::clock()) / CLOCKS_PER_SEC) +
         single("process_resident_memory_bytes", "gauge", "Resident memory.", resident_bytes()) +
         single("process_start_time_seconds", "gauge", "When the server started.",
                std::chrono::system_clock::to_time_t(started_at_));
}

}  // namespace dibs::server
