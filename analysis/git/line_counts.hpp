#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace dibs::analysis {

struct LineCounts {
  std::size_t added = 0;
  std::size_t removed = 0;
};

/// For each pair of texts, before and after. A binary file has no lines.
/// `scratch` is a directory in which it may make and remove files.
std::vector<LineCounts> count_changed_lines(
    std::span<const std::pair<std::string, std::string>> texts,
    const std::filesystem::path& scratch);

}  // namespace dibs::analysis
