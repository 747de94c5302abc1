#pragma once

#include <algorithm>

#include "messages/text.hpp"
#include "rules/paths/path_index.hpp"
#include "rules/paths/spelling.hpp"

namespace dibs::rules {

/// Tidy paths and patterns, to be held against real files or against other patterns.
class PathSet {
 public:
  explicit PathSet(std::vector<std::string> tidy) : spellings_(std::move(tidy)) {
    for (const std::string& path : spellings_) {
      for (const std::string& key : keys_of(path)) index_->insert(key);
    }
  }

  /// A `*` or `?` in a real file's name is only a letter.
  [[nodiscard]] bool covers(std::string_view file) const {
    if (spellings_.empty()) return false;
    std::string key = fold(file);
    std::ranges::replace_if(
        key, [](char c) { return c == '*' || c == '?'; }, '\1');
    return has_overlap(key);
  }

  [[nodiscard]] bool overlaps(std::string_view tidy) const {
    return std::ranges::any_of(keys_of(tidy),
                               [this](const std::string& key) { return has_overlap(key); });
  }

  [[nodiscard]] const std::vector<std::string>& spellings() const { return spellings_; }

 private:
  [[nodiscard]] bool has_overlap(std::string_view key) const {
    std::vector<const LivePath*> found;
    index_->find_overlapping(key, found);
    return !found.empty();
  }

  std::vector<std::string> spellings_;
  std::unique_ptr<PathIndex> index_ = std::make_unique<PathIndex>();
};

}  // namespace dibs::rules
