#pragma once

#include <array>
#include <chrono>
#include <map>

#include "messages/tools/catalog.hpp"

namespace dibs::server {

/// What the server has done since it started. Use it on the loop's thread only.
class Metrics {
 public:
  void count_call(const tools::Tool& tool, const Outcome& outcome,
                  std::chrono::duration<double> time);

  /// In Prometheus's text format. `status` is null if the engine gave none.
  [[nodiscard]] std::string exposition(const Status* status) const;

  int connections = 0;

 private:
  static constexpr std::array<double, 9> bounds_in_seconds{0.00025, 0.001, 0.004, 0.016, 0.064,
                                                           0.25,    1,     4,     16};

  struct Calls {
    /// The last is for those beyond all bounds.
    std::array<std::uint64_t, bounds_in_seconds.size() + 1> by_time{};
    double seconds = 0;
    Tally<Code> refusals;
  };

  std::map<const tools::Tool*, Calls> calls_;
  std::chrono::system_clock::time_point started_at_ = std::chrono::system_clock::now();
};

}  // namespace dibs::server
