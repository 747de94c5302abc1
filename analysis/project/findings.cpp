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

}  // namespace dibs::analysis
