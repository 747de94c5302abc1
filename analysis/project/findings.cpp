#include "analysis/project/findings.hpp"

#include <fmt/core.h>

#include "messages/text.hpp"

namespace dibs::analysis {
namespace {

void find_syntax_error(const Source& source, const Source* former,
                       std::vector<RawFinding>& findings) {
  const std::uint32_t line = source.facts->error_line;
  const bool parsed_cleanly =
      former == nullptr || (former->facts->error_line == 0 && former->facts->skipped.empty());
  if (line == 0 || !parsed_cleanly) return;
  // Test data is often broken on purpose.
  const std::string path = '/' + source.path;
  const bool is_data =
      path.find("/testdata/") != std::string::npos || path.find("fixtures") != std::string::npos;
  findings.push_back(make_finding(FindingKind::syntax_error, source, line, "",
                                  "The file does not parse, from about here.", !is_data));
}

void find_excesses(const Source& source, const Source* former, const Thresholds& most,
                   std::vector<RawFinding>& findings) {
  struct Measure {
    FindingKind kind;
    int Definition::*value;
    int most;
    std::string_view meaning;
  };
  for (const auto& [kind, value, limit, meaning] :
       {Measure{FindingKind::complexity, &Definition::complexity, most.complexity,
                "paths through it"},
        Measure{FindingKind::coupling, &Definition::coupling, most.coupling,
                "imports and classes that it uses"},
        Measure{FindingKind::cohesion, &Definition::cohesion, most.cohesion,
                "unrelated groups of methods"}}) {
    HashSet<std::string_view> old_debt;
    for (const Definition& definition :
         former == nullptr ? std::span<const Definition>{} : former->facts->definitions) {
      if (definition.*value > limit) old_debt.insert(definition.name);
    }
    for (const Definition& definition : source.facts->definitions) {
      if (definition.*value <= limit || definition.is_test ||
          !old_debt.insert(definition.name).second)
        continue;
      findings.push_back(make_finding(kind, source, definition.line, definition.name,
                                      fmt::format("{} has {} {}; the limit is {}.", definition.name,
                                                  definition.*value, meaning, limit),
                                      source.language->reports_syntax_errors));
    }
  }
}

bool has_mostly_the_same_definitions(const Source* a, const Source* b) {
  if (a == nullptr || b == nullptr) return false;
  const HashSet<std::string_view> names = names_defined_in(a);
  const auto& others = b->facts->definitions;
  const std::size_t shared = std::ranges::count_if(
      others, [&](const Definition& other) { return names.contains(other.name); });
  return 2 * shared > std::max(names.size(), others.size());
}

}  // namespace

HashSet<std::string_view> names_defined_in(const Source* source) {
  HashSet<std::string_view> names;
  if (source == nullptr) return names;
  for (const Definition& definition : source->facts->definitions) names.insert(definition.name);
  return names;
}

RawFinding make_finding(FindingKind kind, const Source& source, std::uint32_t line,
                        std::string_view subject, std::string_view message, bool is_sure) {
  const std::string id =
      'f' +
      short_digest(fmt::format("{}\n{}\n{}", name_of(kind), source.path, subject)).substr(0, 8);
  return {{id, kind, source.path, line, as_utf8(shorten(message, 400)), is_sure}};
}

std::vector<RawFinding> new_findings(const Comparison& comparison) {
  std::vector<RawFinding> findings;
  for (const Source& source : comparison.after.sources()) {
    if (source.language == nullptr || !comparison.is_changed(source)) continue;
    const Source* former = comparison.former(source);
    find_syntax_error(source, former, findings);
    if (!is_test(source.path))
      find_excesses(source, former, comparison.settings.thresholds, findings);
  }
  find_broken_references(comparison, findings);
  find_cycles(comparison, findings);
  find_clones(comparison, findings);
  find_dead_code(comparison, findings);

  const rules::PathSet excluded{comparison.settings.exclude};
  HashSet<std::string> ids;
  std::erase_if(findings, [&](const Finding& finding) {
    return excluded.covers(finding.file) || !ids.insert(finding.id).second;
  });
  std::ranges::sort(findings, [](const Finding& a, const Finding& b) {
    return std::tie(b.blocking, a.kind, a.file, a.line, a.id) <
           std::tie(a.blocking, b.kind, b.file, b.line, b.id);
  });
  return findings;
}

StringMap<std::string> find_moves(const Project& before, const Project& after,
                                  std::span<const std::string> changed) {
  constexpr std::size_t most_compared_by_definitions = 200;
  const auto name_of_file = [](std::string_view path) {
    return std::string{path.substr(path.rfind('/') + 1)};
  };
  std::vector<const std::string*> removed;
  StringMap<const std::string*> by_blob;
  StringMap<const std::string*> by_name;
  for (const std::string& path : changed) {
    if (after.snapshot()[path]) continue;
    removed.push_back(&path);
    by_blob[before.snapshot()[path].blob] = by_name[name_of_file(path)] = &path;
  }
  StringMap<std::string> moves;
  for (const std::string& path : changed) {
    if (before.snapshot()[path]) continue;
    const auto is_alike = [&](const std::string* old) {
      return has_mostly_the_same_definitions(before.find(*old), after.find(path));
    };
    const std::string* const* old = find_in(by_blob, after.snapshot()[path].blob);
    const auto alike = old == nullptr && removed.size() <= most_compared_by_definitions
                           ? std::ranges::find_if(removed, is_alike)
                           : removed.end();
    if (alike != removed.end()) old = &*alike;
    if (old == nullptr) old = find_in(by_name, name_of_file(path));
    if (old != nullptr) moves[path] = **old;
  }
  return moves;
}

}  // namespace dibs::analysis
