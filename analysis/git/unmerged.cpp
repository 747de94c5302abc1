#include "analysis/git/unmerged.hpp"

#include <algorithm>
#include "analysis/git/git.hpp"
#include "analysis/git/repository.hpp"
#include "messages/limits.hpp"
#include "messages/text.hpp"
#include "persistence/files.hpp"

namespace dibs::analysis {
namespace {

namespace fs = std::filesystem;

/// git's status when a revision or path does not exist.
constexpr int not_there = 128;
/// Each costs a few runs of git, and a grant waits for them.
constexpr std::size_t most_compared = 20;

std::string text_on_disk(const fs::path& file) {
  return plain_lines(read_regular_file(file, limits::compared_bytes).value_or(""));
}

std::string text_in(const fs::path& worktree, const std::string& revision,
                    const std::string& path) {
  return plain_lines(
      run_git(worktree, {{"cat-file", "--filters", revision + ':' + path}, {}, not_there}));
}

bool has_edit(const fs::path& worktree, const std::string& base, const std::string& path,
              const std::string& ours, const std::string& theirs) {
  const std::string before = text_in(worktree, base, path);
  if (before == theirs) return true;
  if (before == ours) return false;
  if (merge_texts(worktree, ours, before, theirs) == ours) return true;
  // It may have been squashed in, and its lines changed again since.
  const auto commits_with = [&](const std::string& condition) {
    return list_from_git(worktree, {{"log", "-z", "--format=%H", condition, base + "..HEAD", "--",
                                     ":(literal)" + path},
                                    {},
                                    not_there});
  };
  if (!commits_with("--find-object=" +
                    std::string{trim(run_git(worktree, {{"hash-object", "--stdin"}, theirs}))})
           .empty())
    return true;
  return std::ranges::any_of(commits_with("--max-count=8"), [&](const std::string& commit) {
    const std::string then = text_in(worktree, commit, path);
    return merge_texts(worktree, then, before, theirs) == then;
  });
}

}  // namespace

std::optional<std::vector<std::string>> find_unmerged(
    const fs::path& worktree, const Checkout& other, bool is_checked_out,
    const std::vector<std::string>& paths,
    const std::function<bool(const std::string&)>& is_wanted) {
  std::string tip = "refs/heads/" + other.branch;
  if (is_checked_out) {
    const fs::path git = fs::canonical(git_directory(other.top).value_or(other.top));
    tip = git == common_git_directory(worktree) ? "main-worktree/HEAD"
                                                : "worktrees" / git.filename() / "HEAD";
  }
  const std::string base{trim(run_git(worktree, {{"merge-base", "HEAD", tip}, {}, not_there}))};
  if (base.empty()) return std::nullopt;

  std::vector<std::string> changed;
  const auto list = [&](const fs::path& directory, std::vector<std::string> arguments) {
    std::ranges::move(pathspecs_for(paths), std::back_inserter(arguments));
    std::ranges::copy_if(list_from_git(directory, {std::move(arguments)}),
                         std::back_inserter(changed), is_wanted);
  };
  if (is_checked_out) {
    list(other.top, {"diff-index", "--name-only", "-z", base});
    list(other.top, {"ls-files", "--others", "--exclude-standard", "-z"});
  } else {
    list(worktree, {"diff-tree", "-r", "--name-only", "-z", base, tip});
  }

  std::vector<std::string> edits;
  for (std::size_t compared = 0; const std::string& path : changed) {
    const std::string ours = text_on_disk(worktree / path);
    const std::string theirs =
        is_checked_out ? text_on_disk(fs::path{other.top} / path) : text_in(worktree, tip, path);
    if (ours != theirs && !has_edit(worktree, base, path, ours, theirs)) edits.push_back(path);
    if ((ours != theirs || !is_checked_out) && ++compared == most_compared) break;
  }
  return edits;
}

}  // namespace dibs::analysis
