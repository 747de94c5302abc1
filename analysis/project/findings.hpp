#pragma once

#include "analysis/project/project.hpp"
#include "rules/paths/path_set.hpp"

namespace dibs::analysis {

/// What a change did: `after` is the worktree now, and `before` the same with its own files put
/// back. Against an empty `before`, every finding of the project is new.
struct Comparison {
  const Project& before;
  const Project& after;
  /// From the new path of each file that was moved to its old one.
  const StringMap<std::string>& moved_from;
  const Settings& settings;

  /// The file as it was, under whatever name; null if it is new.
  [[nodiscard]] const Source* former(const Source& source) const {
    const std::string* old_path = find_in(moved_from, source.path);
    return before.find(old_path == nullptr ? source.path : *old_path);
  }

  [[nodiscard]] bool is_changed(const Source& source) const {
    const Source* same = before.find(source.path);
    return same == nullptr || same->facts != source.facts;
  }
};

/// `blocking` says here whether dibs is sure enough of it to let it block.
struct RawFinding : Finding {
  /// A file that is missing, and would be no fault if git ignored it.
  std::string expected_path;
  /// A target that git has stopped listing. If it is still on disk, it has only become ignored.
  std::string removed_path;
};

/// `subject` tells it from the other findings of its kind in the file.
RawFinding make_finding(FindingKind kind, const Source& source, std::uint32_t line,
                        std::string_view subject, std::string_view message, bool is_sure = true);

/// Qualified, and none for null.
HashSet<std::string_view> names_defined_in(const Source* source);

void find_broken_references(const Comparison& comparison, std::vector<RawFinding>& findings);
void find_cycles(const Comparison& comparison, std::vector<RawFinding>& findings);
void find_clones(const Comparison& comparison, std::vector<RawFinding>& findings);
void find_dead_code(const Comparison& comparison, std::vector<RawFinding>& findings);

/// Those that exist after and not before, worst first.
std::vector<RawFinding> new_findings(const Comparison& comparison);

}  // namespace dibs::analysis
