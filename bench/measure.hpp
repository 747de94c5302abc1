#pragma once

#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstring>
#include <vector>

#include "persistence/descriptor.hpp"

namespace dibs::bench {

using Stopwatch = std::chrono::steady_clock;

inline double microseconds_since(Stopwatch::time_point start) {
  return std::chrono::duration<double, std::micro>(Stopwatch::now() - start).count();
}

template <class Work>
double microseconds_for(const Work& work) {
  const auto started = Stopwatch::now();
  work();
  return microseconds_since(started);
}

inline Stopwatch::time_point later(Stopwatch::time_point start, double seconds) {
  return start +
         std::chrono::duration_cast<Stopwatch::duration>(std::chrono::duration<double>{seconds});
}

inline double quantile(std::vector<double> samples, double share) {
  if (samples.empty()) return 0;
  const auto nth =
      samples.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(samples.size()));
  std::nth_element(samples.begin(), nth, samples.end());
  return *nth;
}

inline double median(std::vector<double> samples) {
  return quantile(std::move(samples), 0.5);
}

struct Figures {
  double per_second = 0;
  /// Of a claim, from asking to holding, in microseconds.
  double p50 = 0;
  double p99 = 0;
  double megabytes = 0;
};

/// Each figure's median over the rounds.
inline Figures median(const std::vector<Figures>& rounds) {
  Figures middle;
  for (const auto figure :
       {&Figures::per_second, &Figures::p50, &Figures::p99, &Figures::megabytes}) {
    std::vector<double> values(rounds.size());
    std::ranges::transform(rounds, values.begin(), figure);
    middle.*figure = median(values);
  }
  return middle;
}

/// Counts what happens in a window of time that opens after a warm-up.
class Window {
 public:
  explicit Window(double seconds)
      : seconds_(seconds),
        opens_(later(Stopwatch::now(), seconds / 4)),
        closes_(later(opens_, seconds)) {}

  [[nodiscard]] bool is_over() const { return Stopwatch::now() >= closes_; }

  void count() { operations_ += is_open() ? 1 : 0; }

  void count_timed(Stopwatch::time_point started) {
    if (!is_open()) return;
    ++operations_;
    latencies_.push_back(microseconds_since(started));
  }

  [[nodiscard]] Figures figures() const {
    return {static_cast<double>(operations_) / seconds_, median(latencies_),
            quantile(latencies_, 0.99)};
  }

 private:
  [[nodiscard]] bool is_open() const {
    const auto now = Stopwatch::now();
    return now >= opens_ && now < closes_;
  }

  double seconds_;
  Stopwatch::time_point opens_;
  Stopwatch::time_point closes_;
  std::size_t operations_ = 0;
  std::vector<double> latencies_;
};

/// Runs `measure` in a child, so that its memory is its own and its threads end with it.
template <class Measure>
auto in_own_process(const Measure& measure) {
  decltype(measure()) result{};
  static_assert(std::is_trivially_copyable_v<decltype(result)>);
  std::array<int, 2> ends{};
  checked(::pipe(ends.data()), "pipe");
  const Descriptor results{ends[0]};
  const pid_t child = checked(::fork(), "fork");
  if (child == 0) {
    try {
      result = measure();
    } catch (const std::exception& error) {
      std::fprintf(stderr, "%s\n", error.what());
      ::_exit(1);
    }
    write_all(ends[1], {reinterpret_cast<const char*>(&result), sizeof result});
    ::_exit(0);
  }
  ::close(ends[1]);
  const std::string bytes = read_to_end(results.get());
  ::waitpid(child, nullptr, 0);
  if (bytes.size() != sizeof result) throw std::runtime_error("a measurement failed");
  std::memcpy(&result, bytes.data(), sizeof result);
  return result;
}

}  // namespace dibs::bench
