#include "analysis/guarded_files.hpp"

#include "analysis/git/git.hpp"
#include "analysis/links.hpp"
#include "analysis/resolve_paths.hpp"
#include "rules/sorted_set.hpp"

namespace dibs::analysis {

std::map<std::filesystem::path, std::vector<std::string>> guarded_files(
    const std::vector<std::string>& paths, const std::filesystem::path& own) {
  std::map<std::filesystem::path, std::vector<std::string>> by_worktree;
  for (const std::string& spelled : paths) {
    const auto file = find_in_repository(spelled, own);
    if (!file || file->path.starts_with(".git/")) continue;
    // What no claim could name, nobody holds by name.
    if (auto path = resolve_path("./" + file->path, file->top))
      by_worktree[file->top].push_back(std::move(*path));
  }
  for (auto& [top, files] : by_worktree) {
    make_set(files);
    std::erase_if(files, [ignored = ignored_among(top, files)](const std::string& path) {
      return ignored.contains(path);
    });
  }
  std::erase_if(by_worktree, [](const auto& worktree) { return worktree.second.empty(); });
  return by_worktree;
}

}  // namespace dibs::analysis
