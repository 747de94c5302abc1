#pragma once

#include <string>

namespace dibs::setup {

/// `lines` with the line ends that `text` uses.
std::string with_line_ends_of(std::string_view text, std::string lines);

/// Lines of dibs's own in somebody's text file, between two marks.
struct Block {
  std::string begin;
  std::string end;
  std::string body;

  /// Neither adds it twice.
  [[nodiscard]] std::string append_to(std::string text) const;
  [[nodiscard]] std::string insert_in(std::string text, std::size_t position) const;

  /// Throws if just one of the marks is left.
  [[nodiscard]] std::string remove_from(std::string text) const;
};

}  // namespace dibs::setup
