#pragma once

#include <functional>
#include <span>

#include "messages/changes/commands.hpp"
#include "messages/changes/events.hpp"

/// From what differs on disk to a verdict.
namespace dibs::rules {

/// A path that another has changed: the holder of this intent, or if it is null, whoever `not_mine`
/// means.
struct ExternalChange {
  std::string path;
  IntentRef holder;
};

/// Whether the guard made this claim because `agent`, or a sub-agent of its, edited the file.
inline bool is_edit_by(const IntentRecord& claim, Identity agent) {
  return claim.is_automatic && (agent.is(claim.identity) || agent.launched(claim.identity));
}

struct SortedPaths {
  ScopeCheck check;
  /// All but the external ones, in order.
  std::vector<std::string> own;
  std::vector<ExternalChange> external;
};

/// `holder_of` gives the other intent that held a path while it changed, if any. `agent` makes the
/// change.
SortedPaths sort_paths(std::span<const std::string> changed, const ChangeRecord& change,
                       const Settings& settings, const std::vector<std::string>& not_mine,
                       const std::function<IntentRef(const std::string&)>& holder_of,
                       Identity agent);

/// The limits of a change, once `dibs.toml` has had its say.
Strictness strictness_of(const ChangeRecord& change, const Settings& settings);
std::optional<int> max_lines_of(const ChangeRecord& change, const Settings& settings);

std::vector<FindingKind> gates_under(Strictness strictness);

/// Leaves `blocking` set on just those findings that are sure, gated and not waived.
void apply_gates(std::vector<Finding>& findings, Strictness strictness,
                 std::span<const Waiver> waivers);

/// Sets the status, reason and next step, from its scope check, line count and findings.
void judge(Verdict& verdict, std::optional<int> max_lines);

Verdict unverified(IntentId change, VerdictReason reason, std::string next_step);

/// Where what the agent says of its change differs from what is on disk.
std::vector<std::string> discrepancies(const FinishChange& call, const SortedPaths& paths,
                                       std::span<const Finding> findings);

}  // namespace dibs::rules
