#include "analysis/settings.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>

#include "messages/text.hpp"
#include "persistence/files.hpp"
#include "rules/paths/spelling.hpp"

namespace dibs::analysis {
namespace {

/// Each of these says what the value must be, if it is not that.
using Complaint = std::string_view;

Complaint read(const toml::node& node, int& number) {
  const auto value = node.is_number() ? node.value<int>() : std::nullopt;
  number = value.value_or(0);
  return value && *value >= 0 ? "" : "must be a whole number, zero or more";
}

Complaint read(const toml::node& node, Strictness& strictness) {
  const auto names = names_of(strictness);
  const auto* found = std::ranges::find_if(
      names, [&](std::string_view name) { return same_spelling(name, node.value_or("")); });
  strictness = static_cast<Strictness>(found - names.begin());
  return found == names.end() ? R"(must be "relaxed", "ci" or "strict")" : "";
}

Complaint read(const toml::node& node, std::vector<std::string>& paths) {
  const toml::array list = node.is_array() ? *node.as_array() : toml::array{node};
  for (const toml::node& item : list) {
    const std::string spelled{trim(item.value_or(""))};
    auto path = rules::tidy_path(spelled);
    if (spelled.empty() || !path)
      return "must be a list of paths or patterns inside the repository";
    paths.push_back(std::move(*path));
  }
  return "";
}

Complaint read_key(std::string_view key, const toml::node& node, Settings& settings) {
  const auto is = [&](std::string_view name) { return same_spelling(key, name); };
  if (is("strictness")) return read(node, settings.least_strictness);
  if (is("max_lines")) return read(node, settings.max_lines.emplace());
  if (is("forbidden")) return read(node, settings.forbidden);
  if (is("exclude")) return read(node, settings.exclude);
  if (is("thresholds.complexity")) return read(node, settings.thresholds.complexity);
  if (is("thresholds.coupling")) return read(node, settings.thresholds.coupling);
  if (is("thresholds.cohesion")) return read(node, settings.thresholds.cohesion);
  if (is("thresholds.clone_lines")) return read(node, settings.clone_lines);
  return "is unknown. The keys are strictness, max_lines, forbidden, exclude, and under "
         "[thresholds] complexity, "
         "coupling, cohesion and clone_lines";
}

Refusal fault_at(const toml::source_region& where, std::string_view what) {
  return {Code::wrong_state, fmt::format("dibs.toml, line {}: {}. Mend it, then call again.",
                                         where.begin.line, as_utf8(what))};
}

Problem read_table(const toml::table& table, const std::string& prefix, Settings& settings) {
  for (const auto& [name, node] : table) {
    const std::string key = prefix + std::string{name.str()};
    if (node.is_table()) {
      if (auto problem = read_table(*node.as_table(), key + '.', settings)) return problem;
    } else if (const Complaint complaint = read_key(key, node, settings); !complaint.empty()) {
      return fault_at(node.source(), fmt::format("{} {}", key, complaint));
    }
  }
  return {};
}

}  // namespace

Result<Settings> read_settings(const std::filesystem::path& worktree) try {
  Settings settings;
  const auto text = read_file(worktree / "dibs.toml");
  if (auto problem = text ? read_table(toml::parse(*text), "", settings) : Problem{})
    return *problem;
  return settings;
} catch (const toml::parse_error& error) {
  return fault_at(error.source(), error.description());
}

}  // namespace dibs::analysis
