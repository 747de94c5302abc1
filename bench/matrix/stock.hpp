#pragma once

#include "actors/engine.hpp"
#include "bench/matrix/inputs.hpp"

namespace dibs::bench {

/// What a store holds before it is timed.
struct Stock {
  std::string_view name;
  std::size_t live_intents = 0;
  std::size_t closed_intents = 0;
  std::size_t plans = 0;
  /// Of the plan that is worked on. The others have ten each.
  std::size_t tasks = 0;
  std::size_t memories = 0;
};

inline constexpr std::array stocks{Stock{"small", 10, 100, 2, 50, 5},
                                   Stock{"large", 5000, 100'000, 200, 10'000, 200}};

/// The plan that is worked on.
inline constexpr std::string_view main_plan = "main";

/// Makes a store that holds the stock.
void fill_store(const EngineOptions& options, const Stock& stock, const Paths& paths);

}  // namespace dibs::bench
