#pragma once

#include <array>
#include <mutex>
#include <optional>

#include "rules/hash_map.hpp"

namespace dibs::rules {

/// Which environment has each plan that is in memory. Plan ids are unique across environments, and
/// this is where two that want one id at once are told apart. Safe on any thread.
class PlanHomes {
 public:
  /// Take one before reading the history. It goes out of date if the plan leaves memory meanwhile.
  enum class Stamp : std::uint64_t {};

  [[nodiscard]] Stamp stamp(std::string_view plan) const {
    const std::lock_guard lock{mutex_};
    return Stamp{departures_[stripe_of(plan)]};
  }

  [[nodiscard]] std::optional<std::string> home_of(std::string_view plan) const {
    const std::lock_guard lock{mutex_};
    const std::string* home = find_in(homes_, plan);
    return home == nullptr ? std::nullopt : std::optional{*home};
  }

  /// Fails if the plan has a home, or what the history said of it may be out of date.
  bool move_in(const std::string& plan, const std::string& environment, Stamp read_at) {
    const std::lock_guard lock{mutex_};
    return Stamp{departures_[stripe_of(plan)]} == read_at &&
           homes_.emplace(plan, environment).second;
  }

  /// Call it once the journal has the plan's last event.
  void move_out(const std::string& plan) {
    const std::lock_guard lock{mutex_};
    homes_.erase(plan);
    ++departures_[stripe_of(plan)];
  }

 private:
  static constexpr std::size_t stripes = 256;
  static std::size_t stripe_of(std::string_view plan) { return StringHash{}(plan) % stripes; }

  mutable std::mutex mutex_;
  StringMap<std::string> homes_;
  std::array<std::uint64_t, stripes> departures_{};
};

}  // namespace dibs::rules
