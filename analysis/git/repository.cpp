#include "analysis/git/repository.hpp"

#include <xxhash.h>

#include "messages/text.hpp"
#include "persistence/files.hpp"

namespace dibs::analysis {
namespace {

namespace fs = std::filesystem;

bool is_directory_at(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_directory(path, unreadable);
}

bool is_git_directory(const fs::path& path) {
  std::error_code unreadable;
  return fs::exists(path / "HEAD", unreadable) && is_directory_at(path / "objects") &&
         is_directory_at(path / "refs");
}

std::optional<Location> find_in_git(const fs::path& start) {
  for (fs::path top = start;; top = top.parent_path()) {
    if (const auto common = common_git_directory(top)) return Location{top, *common / "dibs"};
    if (top.filename() != ".git" && is_git_directory(top)) return Location{top, top / "dibs"};
    if (top == top.root_path()) return std::nullopt;
  }
}

Location find_outside_git(const fs::path& start) {
  for (fs::path top = start;; top = top.parent_path()) {
    if (is_directory_at(top / ".dibs")) return {top, top / ".dibs"};
    if (top == top.root_path()) return {start, start / ".dibs"};
  }
}

}  // namespace

std::uint64_t worktree_key(const fs::path& top) {
  return XXH3_64bits(top.c_str(), top.native().size());
}

std::optional<fs::path> git_directory(const fs::path& top) {
  if (is_directory_at(top / ".git")) return top / ".git";
  constexpr std::string_view prefix = "gitdir:";
  const auto link = read_file(top / ".git");
  if (!link || !link->starts_with(prefix)) return std::nullopt;
  return top / trim(std::string_view{*link}.substr(prefix.size()));
}

fs::path in_git_directory(const fs::path& top, std::string_view name) {
  return git_directory(top).value_or(top) / name;
}

std::optional<fs::path> common_git_directory(const fs::path& top) {
  auto git = git_directory(top);
  if (!git) return std::nullopt;
  if (const auto common = read_file(*git / "commondir")) *git /= trim(*common);
  return is_git_directory(*git) ? std::optional{fs::canonical(*git)} : std::nullopt;
}

fs::path main_worktree(const fs::path& top) {
  const auto common = common_git_directory(top);
  const bool is_linked = common && fs::exists(in_git_directory(top, "commondir"));
  return is_linked ? common->parent_path() : top;
}

Checkout checkout_at(const fs::path& top) {
  constexpr std::string_view prefix = "ref: refs/heads/";
  const std::string head = read_file(in_git_directory(top, "HEAD")).value_or("");
  return {top, head.starts_with(prefix) ? std::string{trim(head.substr(prefix.size()))} : ""};
}

Location locate(const fs::path& directory, const fs::path& store) {
  if (!is_directory_at(directory)) {
    throw std::runtime_error(directory.string() + " is not a directory");
  }
  const fs::path start = fs::canonical(directory);
  const auto in_git = find_in_git(start);
  Location location = in_git ? *in_git : find_outside_git(start);
  if (!store.empty()) location.store = fs::weakly_canonical(fs::absolute(store));
  return location;
}

}  // namespace dibs::analysis
