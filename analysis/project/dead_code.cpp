#include <fmt/core.h>

#include "analysis/project/findings.hpp"

namespace dibs::analysis {
namespace {

using Names = HashSet<std::uint32_t>;

bool may_be_dead(const Definition& definition) {
  const std::string_view name = definition.bare_name();
  return !definition.is_hook && !definition.is_test && !name.starts_with("__") &&
         !name.starts_with("operator") && !name.starts_with('~') && name != "main" &&
         name != "init" && name != "constructor";
}

/// Removes the names that code outside tests uses.
void drop_used(const Project& project, Names& names) {
  for (const Source& source : project.sources()) {
    if (names.empty()) return;
    if (source.facts->used_names.empty() || is_test(source.path)) continue;
    if (names.size() * 8 < source.facts->used_names.size()) {
      erase_if(names, [&](std::uint32_t name) { return source.facts->uses(name); });
    } else {
      for (const std::uint32_t name : source.facts->used_names) names.erase(name);
    }
  }
}

/// The names that the change has defined, or has stopped using somewhere.
Names names_at_stake(const Comparison& comparison) {
  Names names;
  for (const Source& source : comparison.after.sources()) {
    if (!comparison.is_changed(source)) continue;
    for (const Definition& definition : source.facts->definitions)
      names.insert(hash_of_name(definition.bare_name()));
  }
  for (const Source& former : comparison.before.sources()) {
    const Source* source = comparison.after.find(former.path);
    if (source != nullptr && source->facts == former.facts) continue;
    for (const std::uint32_t name : former.facts->used_names) {
      if (source == nullptr || !source->facts->uses(name)) names.insert(name);
    }
  }
  return names;
}

}  // namespace

void find_dead_code(const Comparison& comparison, std::vector<RawFinding>& findings) {
  Names unused = names_at_stake(comparison);
  drop_used(comparison.after, unused);
  if (unused.empty()) return;
  Names unused_before = unused;
  drop_used(comparison.before, unused_before);

  for (const Source& source : comparison.after.sources()) {
    std::optional<HashSet<std::string_view>> old_names;
    for (const Definition& definition : source.facts->definitions) {
      const std::uint32_t name = hash_of_name(definition.bare_name());
      if (!unused.contains(name) || !may_be_dead(definition) || is_test(source.path)) continue;
      if (!old_names) old_names = names_defined_in(comparison.former(source));
      if (old_names->contains(definition.name) && unused_before.contains(name)) continue;
      findings.push_back(
          make_finding(FindingKind::dead_code, source, definition.line, definition.name,
                       fmt::format("Nothing outside tests uses {}.", definition.name),
                       source.language->reports_syntax_errors));
    }
  }
}

}  // namespace dibs::analysis
