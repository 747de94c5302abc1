#pragma once

#include <algorithm>
#include <vector>

namespace dibs {

/// Sorts `items` and drops repeats.
template <class T>
void make_set(std::vector<T>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace dibs
