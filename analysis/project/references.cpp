#include <fmt/core.h>

#include "analysis/project/findings.hpp"

namespace dibs::analysis {
namespace {

bool is_missing(const Resolution& resolution) {
  return !resolution.is_found && !resolution.expected.empty();
}

/// What was broken in a file before: each module, and each module with a name.
HashSet<std::pair<std::string, std::string>> old_debt_of(const Project& before,
                                                         const Source* former) {
  HashSet<std::pair<std::string, std::string>> debt;
  for (std::size_t i = 0; former != nullptr && i < former->facts->imports.size(); ++i) {
    const Resolution& resolution = before.resolutions(*former)[i];
    const std::string& module = former->facts->imports[i].module;
    if (is_missing(resolution)) debt.emplace(module, "");
    for (const std::string& name : resolution.missing_names) debt.emplace(module, name);
  }
  return debt;
}

void check_imports(const Comparison& comparison, const Source& source, bool has_lost_files,
                   std::vector<RawFinding>& findings) {
  const auto& resolutions = comparison.after.resolutions(source);
  std::optional<HashSet<std::pair<std::string, std::string>>> old_debt;
  for (std::size_t i = 0; i < resolutions.size(); ++i) {
    const Import& import = source.facts->imports[i];
    const Resolution& now = resolutions[i];
    const bool may_be_broken =
        now.is_found ? !now.missing_names.empty() : is_missing(now) || has_lost_files;
    if (import.is_optional || !may_be_broken) continue;

    // Where this very import would have led without the change.
    const Resolution then = source.language->resolve(comparison.before, source, import);
    if (!old_debt) old_debt = old_debt_of(comparison.before, comparison.former(source));
    const auto report = [&](const std::string& name, bool was_there, std::string_view message) {
      if (old_debt->contains({import.module, name})) return;
      findings.push_back(make_finding(FindingKind::broken_reference, source, import.line,
                                      import.module + ' ' + name, message,
                                      now.is_sure || was_there));
      if (!was_there) findings.back().expected_path = now.expected;
      if (!now.is_found && then.targets.size() == 1)
        findings.back().removed_path = comparison.before.sources()[then.targets.front()].path;
    };
    if (!now.is_found && (is_missing(now) || then.is_found)) {
      report("", then.is_found, fmt::format("It imports {}, which is not there.", import.module));
    }
    for (const std::string& name : now.missing_names) {
      report(name, then.is_found && std::ranges::count(then.missing_names, name) == 0,
             fmt::format("It uses {} from {}, which has no such name.", name, import.module));
    }
  }
}

}  // namespace

void find_broken_references(const Comparison& comparison, std::vector<RawFinding>& findings) {
  const Snapshot& now = comparison.after.snapshot();
  const auto paths = comparison.before.snapshot().differences(now);
  // A removed module looks like a library's, and so does a Java class that has changed its name.
  const bool has_lost_files = std::ranges::any_of(paths, [&](const std::string& path) {
    const Source* former = comparison.before.find(path);
    const Source* source = comparison.after.find(path);
    if (former == nullptr || source == nullptr) return !now[path];
    return std::tie(former->facts->package, former->facts->provided, former->facts->text) !=
           std::tie(source->facts->package, source->facts->provided, source->facts->text);
  });
  for (const Source& source : comparison.after.sources()) {
    if (source.language != nullptr) check_imports(comparison, source, has_lost_files, findings);
  }
}

}  // namespace dibs::analysis
