#include "rules/changes/verdict.hpp"

#include <fmt/format.h>

#include <utility>

#include "rules/changes/scope.hpp"
#include "rules/paths/path_set.hpp"

namespace dibs::rules {
namespace {

std::string a_few_of(const std::vector<std::string>& paths) {
  constexpr std::size_t shown = 5;
  return fmt::format("{}{}", fmt::join(std::span{paths}.first(std::min(paths.size(), shown)), ", "),
                     paths.size() > shown ? fmt::format(" and {} more", paths.size() - shown) : "");
}

std::string advice_on_strays(const Verdict& verdict) {
  const ScopeCheck& check = verdict.scope_check;
  std::string advice;
  if (!check.unexpected_files.empty()) {
    advice = fmt::format(
        "Files outside the scope have changed. If they belong to this change, widen it: call "
        "start_controlled_change with intent_id {} and add them. ",
        verdict.intent_id.text());
  }
  if (!check.forbidden_touched.empty()) advice += "Forbidden files have changed. ";
  return advice +
         "List any that you did not edit in not_mine: a person may have. Revert only what you know "
         "that you "
         "wrote. Then finish again.";
}

}  // namespace

SortedPaths sort_paths(std::span<const std::string> changed, const ChangeRecord& change,
                       const Settings& settings, const std::vector<std::string>& not_mine,
                       const std::function<IntentRef(const std::string&)>& holder_of,
                       Identity agent) {
  const Bounds bounds{change.scope, settings};
  const PathSet disowned{not_mine};
  SortedPaths sorted;
  ScopeCheck& check = sorted.check;
  for (const std::string& path : changed) {
    const bool is_forbidden = bounds.forbids(path);
    const bool is_allowed = bounds.allows(path);
    IntentRef holder = is_allowed && !is_forbidden ? nullptr : holder_of(path);
    const bool was_seen_editing = holder && is_edit_by(*holder, agent);
    if (was_seen_editing || std::ranges::binary_search(change.shell_writes, path)) holder = nullptr;
    if (holder || (!is_allowed && !was_seen_editing && disowned.covers(path))) {
      sorted.external.push_back({as_utf8(path), holder});
      check.external_files.push_back(as_utf8(path));
      continue;
    }
    sorted.own.push_back(path);
    (is_forbidden ? check.forbidden_touched
     : is_allowed ? check.actual_changed_files
                  : check.unexpected_files)
        .push_back(as_utf8(path));
  }
  return sorted;
}

Strictness strictness_of(const ChangeRecord& change, const Settings& settings) {
  return std::max(change.strictness, settings.least_strictness);
}

std::optional<int> max_lines_of(const ChangeRecord& change, const Settings& settings) {
  if (change.max_lines && settings.max_lines) return std::min(change.max_lines, settings.max_lines);
  return change.max_lines ? change.max_lines : settings.max_lines;
}

std::vector<FindingKind> gates_under(Strictness strictness) {
  const std::array<std::size_t, 3> counts{0, static_cast<std::size_t>(FindingKind::block_clone),
                                          names_of(FindingKind{}).size()};
  std::vector<FindingKind> gates;
  while (gates.size() < counts[static_cast<std::size_t>(strictness)])
    gates.push_back(static_cast<FindingKind>(gates.size()));
  return gates;
}

void apply_gates(std::vector<Finding>& findings, Strictness strictness,
                 std::span<const Waiver> waivers) {
  const std::vector<FindingKind> gates = gates_under(strictness);
  StringMap<std::string> reasons;
  for (const Waiver& waiver : waivers) reasons[waiver.id] = waiver.reason;
  for (Finding& finding : findings) {
    if (const std::string* reason = find_in(reasons, finding.id)) finding.waived = *reason;
    finding.blocking =
        finding.blocking && !finding.waived && std::ranges::count(gates, finding.kind) > 0;
  }
  std::ranges::stable_sort(findings, {}, [](const Finding& finding) { return !finding.blocking; });
}

void judge(Verdict& verdict, std::optional<int> max_lines) {
  const ScopeCheck& check = verdict.scope_check;
  if (!check.unexpected_files.empty() || !check.forbidden_touched.empty()) {
    verdict.reason = VerdictReason::scope_violation;
    verdict.next_step = advice_on_strays(verdict);
  } else if (max_lines && std::cmp_greater(verdict.lines_changed, *max_lines)) {
    verdict.reason = VerdictReason::budget_exceeded;
    verdict.next_step = fmt::format(
        "The change adds and removes {} lines, and max_lines is {}. Make it smaller, then finish "
        "again.",
        verdict.lines_changed, *max_lines);
  } else if (std::ranges::any_of(verdict.findings, &Finding::blocking)) {
    verdict.reason = VerdictReason::structural_regression;
    verdict.next_step =
        "Mend the blocking findings, widening the scope if need be, then finish again. If one is "
        "wrong or "
        "meant, pass its id and your reason in waive: that goes on the receipt.";
  }
  verdict.status = verdict.reason ? VerdictStatus::violated : VerdictStatus::accepted;
}

Verdict unverified(IntentId change, VerdictReason reason, std::string next_step) {
  return {.status = VerdictStatus::unverified,
          .reason = reason,
          .intent_id = change,
          .next_step = std::move(next_step)};
}

std::vector<std::string> discrepancies(const FinishChange& call, const SortedPaths& paths,
                                       std::span<const Finding> findings) {
  std::vector<std::string> warnings;
  const auto warn = [&](std::string_view heading, const std::vector<std::string>& all,
                        const auto& is_wrong) {
    std::vector<std::string> wrong;
    std::ranges::copy_if(all, std::back_inserter(wrong), is_wrong);
    if (!wrong.empty())
      warnings.push_back(as_utf8(fmt::format("{}: {}.", heading, a_few_of(wrong))));
  };
  if (call.changed_files) {
    const PathSet reported{*call.changed_files};
    const HashSet<std::string> changed(paths.own.begin(), paths.own.end());
    warn("Changed, but not in changed_files", paths.own,
         [&](const std::string& path) { return !reported.covers(path); });
    warn("In changed_files, but not changed", *call.changed_files,
         [&](const std::string& path) { return is_one_file(path) && !changed.contains(path); });
  }
  const PathSet disowned{call.not_mine};
  warn("not_mine cannot cover files in the scope, or those that you were seen to edit", paths.own,
       [&](const std::string& path) { return disowned.covers(path); });
  std::vector<std::string> waived(call.waive.size());
  std::ranges::transform(call.waive, waived.begin(), &Waiver::id);
  warn("No finding has the waived id", waived,
       [&](const std::string& id) { return std::ranges::count(findings, id, &Finding::id) == 0; });
  return warnings;
}

}  // namespace dibs::rules
