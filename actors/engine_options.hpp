#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "actors/clock.hpp"

namespace caf {
class actor_system;
}
namespace rocksdb {
class Env;
}

namespace dibs {

class Stepper;

struct EngineOptions {
  /// Any directory of the repository.
  std::filesystem::path root = ".";
  /// By default the repository's own store, which `dibs mcp` uses too.
  std::filesystem::path store;
  /// The host's CAF system, which must outlive the engine. By default the engine makes its own.
  caf::actor_system* system = nullptr;
  /// By default the wall clock.
  std::shared_ptr<Clock> clock;
  /// Calls beyond this many, waits included, are refused with `busy`.
  std::size_t most_calls_in_flight = 16'384;
  /// Called once if the store fails. From then on every call is refused with `unavailable`.
  std::function<void(const std::string& cause)> on_failure;
  /// Replaces RocksDB's environment, to inject faults.
  rocksdb::Env* storage_environment = nullptr;
  /// Runs all that the engine would do on threads of its own, for a simulation.
  Stepper* stepper = nullptr;
};

}  // namespace dibs
