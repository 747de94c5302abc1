#pragma once

#include <array>
#include <deque>
#include <filesystem>
#include <random>
#include <string>

#include "bench/measure.hpp"
#include "persistence/files.hpp"

namespace dibs::bench {

inline constexpr int most_clients = 512;

enum class Workload {
  /// Three files that no other client wants.
  spread,
  /// One file that all want, and two of its own.
  hot,
  /// One `**` pattern over a directory that all use, and two files.
  patterns,
};
inline constexpr std::array<std::string_view, 3> workload_names{"spread-out files", "one hot file",
                                                                "patterns"};

struct Load {
  Workload workload{};
  int clients = 1;
  double seconds = 1;
};

/// One of a client's twelve files.
std::string file_of(std::size_t client, std::size_t stem);

/// A git repository with every file that a workload names, removed with its owner.
class Scratch {
 public:
  explicit Scratch(const std::filesystem::path& parent);

  [[nodiscard]] std::filesystem::path repository() const { return top_.path() / "repository"; }
  /// A new, empty directory on the same disk.
  [[nodiscard]] std::filesystem::path fresh_directory() const;

 private:
  ScratchDirectory top_;
  mutable std::deque<ScratchDirectory> directories_;
};

/// One client's closed loop: claim three files, wait or retry until it has them, release them.
class Agent {
 public:
  enum class Step { claim, wait, release, done };
  enum class Verdict { succeeded, queued, refused };

  Agent(int number, Workload workload);

  /// Moves on from the answer to the present step.
  void advance(Verdict verdict, Window& window);

  Step step = Step::claim;
  std::string name;
  std::array<std::string, 3> files;
  /// The id of its intent, as the server gave it.
  std::string intent;

 private:
  void start_claim();

  int number_;
  Workload workload_;
  std::minstd_rand random_;
  Stopwatch::time_point asked_at_;
};

}  // namespace dibs::bench
