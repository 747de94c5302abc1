#pragma once

#include "messages/limits.hpp"
#include "messages/vocabulary.hpp"

namespace dibs {

/// How many bytes `item` takes in a reply's list. See tools/reply_json.cpp for the paged types.
template <class T>
std::size_t listed_bytes(const T& item);

/// Fills one page, up to the caller's limit and the size at which clients cut replies.
template <class T>
class PageFiller {
 public:
  PageFiller(PageItems<T>& items, int limit) : items_(items), limit_(limit) {}

  [[nodiscard]] bool is_full() const {
    return items_.size() >= limit_ || bytes_ > limits::page_bytes;
  }

  void add(T item) {
    bytes_ += listed_bytes(item) + 1;
    items_.push_back(std::move(item));
  }

 private:
  PageItems<T>& items_;
  std::size_t limit_;
  std::size_t bytes_ = 0;
};

}  // namespace dibs
