#pragma once

#include <map>

#include "bench/matrix/clients.hpp"
#include "bench/matrix/inputs.hpp"
#include "bench/matrix/stock.hpp"

namespace dibs::bench {

/// What a call deals with. Only the first is held to a multiple of the floor.
enum class Reach : std::uint8_t { item, many, worktree, store };
inline constexpr std::array<std::string_view, 4> reach_names{"one item", "many items",
                                                             "the worktree", "the store"};

/// One line of the matrix. Its texts are literals.
struct Row {
  std::string_view tool;
  Reach reach = Reach::item;
  std::string_view variant;
  /// Although its tool can write.
  bool only_reads = false;

  auto operator<=>(const Row&) const = default;
};

/// One agent's use of every tool, in rounds that leave no claim behind.
/// It throws on a refusal.
class Script {
 public:
  /// Each call waits for `next_turn`, which returns by how many microseconds it is late already.
  Script(
      Client client, const Paths& paths, const Stock& stock, unsigned seed,
      std::function<double()> next_turn = [] { return 0.0; });

  void use_intents();
  void use_plans();
  void read_lists();
  void claim_widely();
  void use_changes();
  void read_views();
  void keep_up(const std::filesystem::path& empty_directory);

  /// In microseconds, lateness included.
  std::map<Row, std::vector<double>> times;

 private:
  boost::json::value call(const Row& row, const boost::json::object& arguments = {});

  Client client_;
  Inputs inputs_;
  const Stock& stock_;
  std::string agent_;
  std::function<double()> next_turn_;
};

}  // namespace dibs::bench
