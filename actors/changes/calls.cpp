#include "actors/changes/calls.hpp"

#include "analysis/links.hpp"
#include "analysis/resolve_paths.hpp"
#include "analysis/settings.hpp"
#include "rules/changes/scope.hpp"
#include "rules/paths/footprint.hpp"

namespace dibs::actors {

Controlled read_change(EnginePort& engine, IntentId id) {
  return engine.read([&](persistence::History& history) {
    return Controlled{history.changes().find(id), history.find_intent(id)};
  });
}

std::vector<ChangeRecord> changes_of(EnginePort& engine, Identity agent) {
  if (engine.core().commons().open_changes.empty()) return {};
  auto own = engine.read([&](persistence::History& history) {
    std::vector<ChangeRecord> changes;
    for (const IntentId id : history.open_changes()) {
      const IntentRef intent = history.find_intent(id);
      if (!agent.is(intent->identity) || intent->status != IntentStatus::active ||
          intent->worktree_key != engine.caller().worktree_key)
        continue;
      if (auto record = history.changes().find(id)) changes.push_back(std::move(*record));
    }
    return changes;
  });
  return own.empty() && agent.launcher != 0 ? changes_of(engine, {agent.launcher}) : own;
}

Refusal change_not_found() {
  return {Code::not_found,
          "No controlled change has this id. manage_change_intent with action list_workspace lists "
          "them, and "
          "start_controlled_change with intent_id puts a plain intent under control.",
          "intent_id"};
}

std::vector<Unanalysed> unanalysed_in(const analysis::Project& project,
                                      const std::vector<std::string>* paths) {
  std::vector<Unanalysed> skipped;
  for (const analysis::Source& source : project.sources()) {
    if (source.facts->skipped.empty() ||
        (paths != nullptr && !std::ranges::binary_search(*paths, source.path)))
      continue;
    skipped.push_back({as_utf8(source.path), source.facts->skipped});
  }
  return skipped;
}

Problem ChangeCalls::resolve(std::vector<std::string>& paths, const std::string& field) const {
  Files files(paths.size());
  for (std::size_t i = 0; i < paths.size(); ++i) files[i].file_path = paths[i];
  const tools::Place arguments;
  if (auto problem = analysis::resolve_paths(files, root_, arguments.field(field), ""))
    return problem;
  // A link stands for its target, and git also tracks the link itself.
  for (const std::string& path : paths) {
    if (auto link = analysis::own_path_of_link(path, root_)) files.push_back({std::move(*link)});
  }
  rules::drop_repeats(files);
  paths = rules::scope_of(files).allowed_files;
  return {};
}

analysis::ProjectRef ChangeCalls::analyse() {
  return workspace_.analyse(engine_.caller().progress);
}

Result<Analysis> ChangeCalls::run(const AnalyzeRepository& /*call*/) {
  constexpr std::size_t worst_listed = 10;
  const auto settings = analysis::read_settings(root_);
  if (!settings) return settings.refusal();
  const analysis::ProjectRef project = analyse();
  Analysis summary{project->snapshot().run_id()};
  project->snapshot().for_each(
      [&](const std::string& /*path*/, const FileState& /*state*/) { ++summary.files; });
  for (const analysis::Source& source : project->sources()) {
    if (source.language != nullptr) summary.languages.add(source.language->name, 1);
  }

  const analysis::Project nothing{{"", std::make_shared<analysis::Listing>(), {}}, {}};
  std::vector<Finding> findings = workspace_.findings({nothing, *project, {}, *settings});
  // What is there already is no change's doing.
  rules::apply_gates(findings, Strictness::relaxed, {});
  for (const Finding& finding : findings) summary.findings.counts.add(finding.kind, 1);
  findings.resize(std::min(findings.size(), worst_listed));
  summary.findings.worst = std::move(findings);
  summary.not_analysed = unanalysed_in(*project, nullptr);
  return summary;
}

}  // namespace dibs::actors
