#pragma once

#include "actors/changes/shared.hpp"
#include "actors/core/engine_port.hpp"
#include "analysis/workspace.hpp"
#include "rules/changes/verdict.hpp"
#include "rules/guards/editor.hpp"

namespace dibs::actors {

/// A change's record with its intent. Either is missing if there is no such thing.
struct Controlled {
  std::optional<ChangeRecord> record;
  IntentRef intent;
};

Controlled read_change(EnginePort& engine, IntentId id);

/// The active changes in the caller's worktree that are this agent's, or else its launcher's.
std::vector<ChangeRecord> changes_of(EnginePort& engine, Identity agent);

/// These need not wait for their worktree.
bool needs_no_files(const ManageChange& call);
void manage_without_files(const rules::RequestRef& request, Core& core);

/// Carries out one call in one worktree, on a worker thread. It joins what the disk says to what
/// the rules decide, and blocks on both. Throws if git or the store fails.
class ChangeCalls {
 public:
  ChangeCalls(DeskShared& shared, analysis::Workspace& workspace, EnginePort& engine)
      : shared_(shared),
        workspace_(workspace),
        engine_(engine),
        root_(workspace.worktree().top()) {}

  Result<Analysis> run(const AnalyzeRepository& call);
  Result<Change> run(StartChange call);
  Result<Verdict> run(FinishChange call);
  /// Requires that it needs files.
  Result<Managed> run(const ManageChange& call);
  Result<Recollection> run(Recall call);
  Result<Memory> run(Remember call);

  /// Takes the baseline if the change has been granted and has none, and replies as a start does.
  Result<Change> promote(IntentId id);

  /// Records that an agent's shell command has changed files that others hold.
  void record_shell_writes(const rules::Editor& agent, const std::vector<std::string>& paths);

 private:
  /// What a finish has found, before anything is recorded.
  struct Examination {
    Verdict verdict;
    rules::SortedPaths paths;
    analysis::ProjectRef now;
    analysis::ProjectRef before;
    StringMap<std::string> moved_from;
    std::vector<analysis::LineCounts> lines;
  };

  // starting.cpp
  Controlled find_own_change(const StartChange& call, const Scope& scope);
  Result<Change> open(const StartChange& call, ChangeRecord record);
  Result<Change> widen(const StartChange& call, ChangeRecord record, const IntentRecord& intent);
  Result<Change> proceed(ChangeRecord record, const IntentReply& intent, bool is_unwritten);
  void describe_surroundings(Change& change, const ChangeRecord& record, const Intent& intent,
                             const Settings& settings, const analysis::Project& project);

  // finishing.cpp
  Result<Verdict> finish(FinishChange call, bool is_trial);
  Examination examine(const ChangeRecord& record, Identity agent, const Baseline& baseline,
                      const FinishChange& call);
  Verdict accept(ChangeRecord record, const Baseline& baseline, const IntentRecord& intent,
                 const FinishChange& call, Examination found);

  // attributing.cpp
  /// Gives the other intent whose edit a changed path is, if any. It borrows `now`.
  std::function<IntentRef(const std::string&)> other_holders(const ChangeRecord& record,
                                                             Instant since,
                                                             const analysis::Snapshot& now);
  /// An agent may learn of its turn, and edit, before it asks for its baseline.
  void date_back(Baseline& baseline, Instant granted_at) const;
  /// Moves the baseline past what others have done to the files that `wider` adds.
  void leave_out_others_edits(ChangeRecord& record, const Scope& wider);

  // managing.cpp
  Result<Change> recover(const StartChange& call, ChangeRecord record, const IntentRecord& intent);
  Result<Change> clear(const StartChange& call, const ChangeRecord& record,
                       const IntentRecord& intent);
  std::vector<std::string> edited_files(const ChangeRecord& record, Identity agent);

  // remembering.cpp
  /// Requires the records' mutex.
  rules::MemoryBook& memory();
  Recollection recall(const Recall& call, const analysis::Project& project,
                      std::span<const std::string> neighbours);
  /// Requires the records' mutex. The book learns of it from `learn`, once it is committed.
  MemoryWritten draft(RecordType type, std::string statement,
                      const std::vector<std::string>& subjects, std::optional<std::string> agent,
                      const analysis::Project& project);
  void learn(std::span<const Event> committed);
  void record_incident(std::vector<Event> events, std::string statement,
                       const std::vector<std::string>& subjects, const std::string& agent);

  // calls.cpp
  Problem resolve(std::vector<std::string>& paths, const std::string& field) const;
  analysis::ProjectRef analyse();

  DeskShared& shared_;
  analysis::Workspace& workspace_;
  EnginePort& engine_;
  const std::filesystem::path& root_;
};

Refusal change_not_found();

/// The sources of `project` among `paths` that were not parsed. With no paths, all such.
std::vector<Unanalysed> unanalysed_in(const analysis::Project& project,
                                      const std::vector<std::string>* paths);

inline Event written(ChangeRecord record) {
  return ChangeWritten{std::make_shared<ChangeRecord>(std::move(record))};
}

}  // namespace dibs::actors
