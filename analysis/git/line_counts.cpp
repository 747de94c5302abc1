#include "analysis/git/line_counts.hpp"

#include <algorithm>
#include <charconv>

#include "analysis/git/git.hpp"
#include "messages/text.hpp"
#include "persistence/files.hpp"

namespace dibs::analysis {

namespace {

namespace fs = std::filesystem;

/// Zero for a binary file, told as git tells it.
std::size_t lines_in(std::string_view text) {
  constexpr std::size_t sniffed_bytes = 8000;
  if (text.empty() || text.substr(0, sniffed_bytes).find('\0') != std::string_view::npos) return 0;
  return std::ranges::count(text, '\n') + (text.ends_with('\n') ? 0 : 1);
}

}  // namespace

std::vector<LineCounts> count_changed_lines(
    std::span<const std::pair<std::string, std::string>> texts, const fs::path& scratch) {
  std::vector<LineCounts> counts(texts.size());
  std::vector<std::size_t> compared;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    const auto& [before, after] = texts[i];
    if (before.empty() || after.empty()) {
      counts[i] = {lines_in(after), lines_in(before)};
    } else {
      compared.push_back(i);
    }
  }
  if (compared.empty()) return counts;
  const ScratchDirectory sides{scratch};
  fs::create_directory(sides.path() / "a");
  fs::create_directory(sides.path() / "b");
  for (const std::size_t i : compared) {
    replace_file(sides.path() / "a" / std::to_string(i), texts[i].first, Durability::none);
    replace_file(sides.path() / "b" / std::to_string(i), texts[i].second, Durability::none);
  }

  const std::string printed =
      run_git(sides.path(),
              {{"diff", "--no-index", "--numstat", "-z", "--no-renames", "--no-textconv", "a", "b"},
               {},
               1});
  const auto number_in = [](std::string_view text) {
    std::size_t number = 0;
    std::from_chars(text.begin(), text.end(), number);
    return number;
  };
  // Each entry is "added TAB removed TAB NUL a/N NUL b/N NUL".
  for (std::string_view rest = printed; !rest.empty();) {
    const LineCounts count{number_in(take_field(rest, '\t')), number_in(take_field(rest, '\0'))};
    take_field(rest, '\0');
    counts.at(number_in(take_field(rest, '\0').substr(2))) = count;
  }
  return counts;
}

}  // namespace dibs::analysis
