#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace dibs::rules {

/// A name's parts between dots (`.button.render.`), so that "in a row in" is a substring.
std::string dotted_name(std::string_view name);

/// The parts of a file that one entry names: line ranges and symbols.
class Sections {
 public:
  explicit Sections(std::span<const std::string> spelled);

  [[nodiscard]] bool meets(const Sections& other) const;

  /// Equal for equal sets of sections, however they were spelled.
  [[nodiscard]] std::string identity() const;

 private:
  struct Range {
    std::uint64_t first;
    std::uint64_t last;
    auto operator<=>(const Range&) const = default;
  };

  std::vector<Range> ranges_;
  /// Folded and dotted.
  std::vector<std::string> names_;
};

}  // namespace dibs::rules
