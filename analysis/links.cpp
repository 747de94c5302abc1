#include "analysis/links.hpp"

#include "analysis/git/repository.hpp"
#include "messages/text.hpp"

namespace dibs::analysis {
namespace {

namespace fs = std::filesystem;

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code missing;
  return fs::equivalent(a, b, missing);
}

/// `path` from the top of the innermost worktree that holds it, of the repository that `own` is in.
std::optional<PathInWorktree> from_worktree_top(const fs::path& path, const fs::path& own) {
  const auto repository = common_git_directory(own);
  std::optional<fs::path> innermost;
  fs::path top;
  for (const fs::path& segment : path) {
    std::error_code unreadable;
    if (!fs::is_directory(top /= segment, unreadable)) break;
    if (is_same_file(top, own) || (repository && common_git_directory(top) == repository))
      innermost = top;
    if (segment.empty()) break;
  }
  if (!innermost) return std::nullopt;
  return PathInWorktree{*innermost, path.lexically_relative(*innermost)};
}

fs::path follow_links(fs::path path, std::error_code& error) {
  constexpr int most_links = 40;
  for (int links = 0; links < most_links; ++links) {
    path = fs::weakly_canonical(path, error);
    auto rest = path.begin();
    fs::path start;
    std::error_code missing;
    while (rest != path.end() && fs::exists(start /= *rest++, missing)) {
    }
    if (error || !fs::is_symlink(start, missing)) break;
    start = start.parent_path() / fs::read_symlink(start, error);
    for (; rest != path.end(); ++rest) start /= *rest;
    path = start;
  }
  return path;
}

}  // namespace

fs::path real_path(const fs::path& path) {
  std::error_code error;
  fs::path real = follow_links(path, error);
  if (error) throw std::system_error(error, "cannot follow " + path.string());
  return real;
}

std::optional<PathInWorktree> find_in_repository(const fs::path& path, const fs::path& own) {
  std::error_code unreadable;
  const fs::path real = follow_links(path, unreadable);
  auto found = unreadable ? std::nullopt : from_worktree_top(real, own);
  // A link that leads out of the repository is known by its own name.
  if (!found && real != path) found = from_worktree_top(path.lexically_normal(), own);
  return found && is_utf8(found->path) ? found : std::nullopt;
}

std::optional<std::string> own_path_of_link(std::string_view spelled, const fs::path& worktree) {
  const fs::path link = worktree / trim(spelled);
  std::error_code missing;
  if (!fs::is_symlink(link, missing)) return std::nullopt;
  auto own =
      from_worktree_top(fs::canonical(link.parent_path(), missing) / link.filename(), worktree);
  return own && is_utf8(own->path) && own->path != "." ? std::optional{own->path} : std::nullopt;
}

}  // namespace dibs::analysis
