#include "analysis/git/baseline.hpp"

#include "analysis/git/git.hpp"
#include "analysis/git/repository.hpp"
#include "messages/text.hpp"
#include "persistence/files.hpp"

namespace dibs::analysis {
namespace {

namespace fs = std::filesystem;

struct Move {
  std::string from;
  std::string to;
  /// Such as `commit (amend)` or `pull --rebase (pick)`.
  std::string action;
};

/// HEAD's moves since the baseline, oldest first.
std::vector<Move> moves_since(const Worktree& worktree, const Baseline& baseline) {
  const std::string log = read_file(in_git_directory(worktree.top(), "logs/HEAD")).value_or("");
  // `git gc` may have dropped older entries, and so have moved ours.
  std::size_t start = baseline.reflog_bytes;
  if (start > log.size() ||
      (start < log.size() && log.compare(start, baseline.commit.size(), baseline.commit) != 0)) {
    start = ('\n' + log).rfind('\n' + baseline.commit);
  }
  std::vector<Move> moves;
  for (std::string_view rest = std::string_view{log}.substr(std::min(start, log.size()));
       !rest.empty();) {
    std::string_view line = take_field(rest, '\n');
    Move move{std::string{take_field(line, ' ')}, std::string{take_field(line, ' ')}};
    take_field(line, '\t');
    move.action = take_field(line, ':');
    if (move.from != move.to) moves.push_back(std::move(move));
  }
  return moves;
}

bool brings_in_commits(std::string_view action) {
  if (action.starts_with("merge") || action.starts_with("checkout")) return true;
  if (!action.starts_with("pull") && !action.starts_with("rebase")) return false;
  // A rebase starts by moving to the other side. Its later steps make our own commits again.
  return !action.ends_with(')') || action.ends_with("(start)") || action.ends_with("(abort)");
}

/// Follows what HEAD's moves did to each path, on top of the baseline.
class Follower {
 public:
  Follower(Worktree& worktree, Snapshot& baseline) : worktree_(worktree), baseline_(baseline) {}

  void follow(const Move& move) {
    if (move.action == "commit (merge)") {
      bring_in(diff({move.from + "..." + move.to + "^2"}), is_foreign(move.from, move.to));
      return void(own_commits_.insert(move.to));
    }
    const bool is_unborn = move.from.find_first_not_of('0') == std::string::npos;
    const std::vector<RawChange> changes = diff({is_unborn ? empty_tree() : move.from, move.to});
    if (brings_in_commits(move.action)) return bring_in(changes, is_foreign(move.from, move.to));
    own_commits_.insert(move.to);
    for (const RawChange& change : changes) {
      // A rebase also makes commits from before the baseline again, which are no edit of ours.
      const bool is_replayed = move.action.ends_with("(pick)") && !own_paths_.contains(change.path);
      if (is_replayed) {
        bring_in({change}, false);
      } else {
        own_paths_.insert(change.path);
      }
    }
  }

  /// A merge that has stopped at a conflict.
  void follow_open_merge(std::string_view other) {
    bring_in(diff({"HEAD..." + std::string{other}}), is_foreign("HEAD", other));
  }

 private:
  /// A path that we have edited takes only what is foreign, so that a detour through a branch
  /// excuses nothing.
  void bring_in(const std::vector<RawChange>& changes, bool is_foreign) {
    for (const auto& [path, before, after] : changes) {
      const FileState state = baseline_[path];
      if (state == before && !own_paths_.contains(path)) {
        baseline_.set(path, after);
      } else if (is_foreign && state != after && is_regular(state) && is_regular(before) &&
                 is_regular(after)) {
        if (const auto merged = worktree_.with_edit(state.blob, before.blob, after.blob))
          baseline_.set(path, {*merged, state.mode});
      }
    }
  }

  /// Whether none of the commits that `to` adds was made here since the baseline.
  [[nodiscard]] bool is_foreign(std::string_view from, std::string_view to) const {
    if (own_commits_.empty()) return true;
    const std::string added = run_git(
        worktree_.top(), {{"rev-list", std::string{to}, '^' + std::string{from}, "--"}, {}, 128});
    return std::ranges::none_of(own_commits_, [&](const std::string& commit) {
      return added.find(commit) != std::string::npos;
    });
  }

  [[nodiscard]] std::string empty_tree() const {
    return std::string{trim(run_git(worktree_.top(), {{"hash-object", "-t", "tree", "--stdin"}}))};
  }

  [[nodiscard]] std::vector<RawChange> diff(const std::vector<std::string>& revisions) const {
    // A commit that has been pruned since gives nothing, and excuses nothing.
    GitCall call{{"diff", "--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=none"},
                 {},
                 128};
    call.arguments.insert(call.arguments.end(), revisions.begin(), revisions.end());
    call.arguments.emplace_back("--");
    const std::string printed = run_git(worktree_.top(), call);
    std::vector<RawChange> changes;
    for (std::string_view rest = printed; !rest.empty();) changes.push_back(take_raw_change(rest));
    return changes;
  }

  Worktree& worktree_;
  Snapshot& baseline_;
  HashSet<std::string> own_paths_;
  HashSet<std::string> own_commits_;
};

}  // namespace

RawChange take_raw_change(std::string_view& text) {
  std::string_view header = take_field(text, '\0').substr(1);
  const std::string_view mode_before = take_field(header, ' ');
  const std::string_view mode_after = take_field(header, ' ');
  const std::string_view blob_before = take_field(header, ' ');
  return {std::string{take_field(text, '\0')}, file_state(mode_before, blob_before),
          file_state(mode_after, take_field(header, ' '))};
}

Baseline take_baseline(Worktree& worktree, const Snapshot& now) {
  worktree.listing(now.commit(), true);
  Baseline baseline{now.taken_at(), now.commit()};
  for (const auto& [path, state] : now.uncommitted()) baseline.uncommitted.push_back({path, state});
  baseline.reflog_bytes = signature_of(in_git_directory(worktree.top(), "logs/HEAD")).size;
  return baseline;
}

Snapshot unedited(Worktree& worktree, const Baseline& baseline, const Snapshot& now) {
  Snapshot before{baseline.commit, worktree.listing(baseline.commit), baseline.at};
  for (const auto& [path, state] : baseline.uncommitted) before.set(path, state);

  Follower follower{worktree, before};
  if (now.commit() != baseline.commit) {
    for (const Move& move : moves_since(worktree, baseline)) follower.follow(move);
  }
  if (const auto other = read_file(in_git_directory(worktree.top(), "MERGE_HEAD"))) {
    follower.follow_open_merge(std::string_view{*other}.substr(0, other->find('\n')));
  }

  for (const std::string& path : before.differences(now)) {
    if (before.committed(path) || now.committed(path) || (before[path] && now[path])) continue;
    // An untracked file that only the ignore rules have hidden or revealed.
    const Signature file = signature_of(worktree.top() / path);
    const bool is_hidden =
        !now[path] && file && !fs::is_directory(fs::symlink_status(worktree.top() / path));
    if (is_hidden || (now[path] && file.changed_at + file_clock_lag < baseline.at))
      before.set(path, now[path]);
  }
  return before;
}

}  // namespace dibs::analysis
