#include "analysis/git/unmerged.hpp"

#include <algorithm>
#include "analysis/git/git.hpp"
#include "analysis/repository.hpp"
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
  const std::string blob{trim(run_git(worktree, {{"hash-object", "--stdin"}, theirs}))};
  return !run_git(worktree, {{"log", "-1", "--format=%H", "--find-object=" + blob, base + "..HEAD",
                              "--", ":(literal)" + path},
                             {},
                             not_there})
              .empty();
}

}  // namespace

std::optional<UnmergedEdits> find_unmerged(
    const fs::path& worktree, const Checkout& other, const std::vector<std::string>& paths,
    const std::function<bool(const std::string&)>& is_wanted) {
  const auto repository = common_git_directory(other.top);
  const bool is_present = repository && repository == common_git_directory(worktree);
  std::string tip = "refs/heads/" + other.branch;
  if (is_present) {
    const fs::path git = fs::canonical(git_directory(other.top).value_or(other.top));
    tip = git == repository ? "main-worktree/HEAD" : "worktrees" / git.filename() / "HEAD";
  }
  UnmergedEdits edits{is_present ? checkout_at(other.top) : other};
  const std::string base{trim(run_git(worktree, {{"merge-base", "HEAD", tip}, {}, not_there}))};
  if (base.empty()) return is_present ? std::optional{edits} : std::nullopt;

  std::vector<std::string> changed;
  const auto list = [&](const fs::path& directory, std::vector<std::string> arguments) {
    std::ranges::move(pathspecs_for(paths), std::back_inserter(arguments));
    std::ranges::copy_if(list_from_git(directory, {std::move(arguments)}),
                         std::back_inserter(changed), is_wanted);
  };
  if (is_present) {
    list(other.top, {"diff-index", "--name-only", "-z", base});
    list(other.top, {"ls-files", "--others", "--exclude-standard", "-z"});
  } else {
    list(worktree, {"diff-tree", "-r", "--name-only", "-z", base, tip});
  }

  for (std::size_t compared = 0; const std::string& path : changed) {
    const std::string ours = text_on_disk(worktree / path);
    const std::string theirs =
        is_present ? text_on_disk(fs::path{other.top} / path) : text_in(worktree, tip, path);
    if (ours != theirs && !has_edit(worktree, base, path, ours, theirs))
      edits.files.push_back(path);
    if ((ours != theirs || !is_present) && ++compared == most_compared) break;
  }
  return edits;
}

}  // namespace dibs::analysis
