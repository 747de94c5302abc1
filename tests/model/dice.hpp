#pragma once

#include <algorithm>
#include <random>
#include <vector>

#include "tests/model/naive_intents.hpp"

namespace dibs::test {

/// Seeded choices, the same with every standard library.
class Dice {
 public:
  explicit Dice(unsigned seed) : random_(seed) {}

  int below(std::size_t bound) { return static_cast<int>(random_() % bound); }
  bool one_in(std::size_t chances) { return below(chances) == 0; }

  template <class T>
  T pick(const std::vector<T>& items) {
    return items[below(items.size())];
  }

  template <class T>
  std::optional<T> maybe(std::size_t chances, T value) {
    return one_in(chances) ? std::optional{std::move(value)} : std::nullopt;
  }

  /// One to three entries on different paths.
  Files files() {
    Files chosen;
    for (int count = 1 + below(3); count > 0; --count) {
      FileEntry entry{pick(model_paths()), pick<int>({1, 2, 3, 3, 3, 4})};
      if (one_in(4)) entry.target_sections = {pick(model_sections())};
      if (std::ranges::count(chosen, entry.file_path, &FileEntry::file_path) == 0)
        chosen.push_back(entry);
    }
    return chosen;
  }

 private:
  std::mt19937_64 random_;
};

}  // namespace dibs::test
