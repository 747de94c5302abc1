#pragma once

#include <boost/json/object.hpp>

#include <random>

#include "bench/tree.hpp"

namespace dibs::bench {

/// A repository of two real source trees. Each list of paths is in order of popularity.
struct Paths {
  explicit Paths(const Scratch& scratch);

  std::filesystem::path top;
  /// Boost's headers, where the store's other agents hold files and queue.
  std::vector<std::string> busy;
  /// Django's modules, which only the timed agents claim.
  std::vector<std::string> quiet;
};

/// Seeded arguments.
class Inputs {
 public:
  Inputs(const Paths& paths, unsigned seed) : paths(paths), random_(seed) {}

  std::size_t below(std::size_t end) { return random_() % end; }

  /// The first hundredth of the tree gets a tenth of the picks.
  const std::string& pick(const std::vector<std::string>& tree);

  /// A half of all lists have one entry, and a thousandth have 1,000. A tenth have a pattern.
  boost::json::array files(const std::vector<std::string>& tree);
  boost::json::array files(const std::vector<std::string>& tree, std::size_t count);

  /// For `file_intent_create`, with expiry on.
  boost::json::object claim(boost::json::array files, std::string_view agent);

  /// One that follows up to two of the plan's `earlier` tasks, which are named `t0` and so on.
  boost::json::object task(std::size_t earlier);

  const Paths& paths;

 private:
  double share() { return std::uniform_real_distribution{}(random_); }
  std::string pattern_around(const std::filesystem::path& file);

  std::mt19937 random_;
};

}  // namespace dibs::bench
