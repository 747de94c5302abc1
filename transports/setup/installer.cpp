#include "transports/setup/installer.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include "analysis/git/git.hpp"
#include "analysis/git/snapshot.hpp"
#include "analysis/links.hpp"
#include "messages/limits.hpp"
#include "messages/text.hpp"
#include "persistence/files.hpp"
#include "transports/setup/commit_hook.hpp"

namespace dibs::setup {
namespace {

namespace fs = std::filesystem;

bool is_within(const fs::path& file, const fs::path& directory) {
  return std::ranges::mismatch(directory, file).in1 == directory.end();
}

bool is_there(const fs::path& file) {
  return fs::exists(fs::symlink_status(file));
}

/// The hunks from one text to another.
std::string hunks(const std::string& before, const std::string& after) {
  const ScratchDirectory scratch{fs::temp_directory_path()};
  replace_file(scratch.path() / "a", before, Durability::none);
  replace_file(scratch.path() / "b", after, Durability::none);
  const std::string diff = plain_lines(analysis::run_git(
      scratch.path(),
      {{"diff", "--no-index", "--no-color", "--no-ext-diff", "--text", "a", "b"}, {}, 1}));
  std::string shown;
  for (std::string_view rest =
           std::string_view{diff}.substr(std::min(diff.find("@@"), diff.size()));
       !rest.empty();) {
    for (std::string_view line = take_field(rest, '\n'); !line.empty();) {
      const bool has_tab = line.find('\t') != std::string_view::npos;
      shown += printable(take_field(line, '\t')) + (has_tab ? "\t" : "");
    }
    shown += '\n';
  }
  return shown;
}

}  // namespace

void Installer::add(const Share& share) {
  attempt(share.file, [&](const fs::path& file, const Text& before) {
    const std::string after = share.add(before.value_or(""));
    if (after == before) return;
    if (!is_inside(file))
      throw std::runtime_error("it leads outside the repository, to " + file.string());
    if (before && share.remove(*before) == *before) keep(file, *before);
    if (const fs::path directory = file.parent_path();
        fs::exists(directory) && fs::is_empty(directory))
      keep(directory, "");
    change(file, before, after);
  });
}

void Installer::remove(const Share& share) {
  attempt(share.file, [&](const fs::path& file, const Text& before) {
    if (!before || !is_inside(file)) return;
    const Text original = read_file(keepsake_of(file));
    Text after = original && share.add(*original) == *before ? *original : share.remove(*before);
    if (after == before) return;
    if (after == "" && !original) after.reset();
    if (after == "" && original && file.extension() == ".json" && !original->empty())
      after = "{}\n";
    change(file, before, after);
    if (is_dry_run_) return;
    fs::remove(keepsake_of(file));
    for (fs::path directory = file.parent_path();
         fs::is_empty(directory) && !fs::remove(keepsake_of(directory));
         directory = directory.parent_path())
      fs::remove(directory);
  });
}

void Installer::add_commit_guard() {
  const Share share = commit_hook(location_.worktree);
  const fs::path& hook = share.file;
  const std::string script = read_file(hook).value_or("");
  const bool is_guarded = share.add(script) == script;
  if (!is_guarded && !is_inside(analysis::real_path(hook.parent_path()))) {
    fmt::print(stderr,
               "dibs: commits are not guarded, since core.hooksPath lies outside the repository. "
               "Add these lines at the top of {}:\n{}",
               printable(hook.native()), share.add("\n"));
    return;
  }
  if (!is_there(hook) || is_guarded ||
      (takes_shell_lines(hook) && is_inside(analysis::real_path(hook))))
    return add(share);
  attempt(place_aside(hook), [&](const fs::path& /*real*/, const Text& /*text*/) {
    if (is_there(place_aside(hook))) throw std::runtime_error("it is in the way");
    move(hook, place_aside(hook));
    change(hook, std::nullopt, commit_hook_wrapper());
    if (is_dry_run_ || is_there(namesake_of(hook))) return;
    fs::create_directory(namesake_of(hook).parent_path());
    fs::create_symlink(".." / place_aside(hook).filename(), namesake_of(hook));
  });
}

void Installer::remove_commit_guard() {
  const Share share = commit_hook(location_.worktree);
  const bool is_wrapper =
      is_there(place_aside(share.file)) && read_file(share.file) == commit_hook_wrapper();
  if (!is_wrapper) return remove(share);
  move(place_aside(share.file), share.file);
  if (!is_dry_run_ && fs::remove(namesake_of(share.file)))
    fs::remove(namesake_of(share.file).parent_path());
}

void Installer::attempt(const fs::path& file,
                        const std::function<void(const fs::path&, const Text&)>& edit) {
  const fs::path named = location_.worktree / file;
  try {
    const fs::path real = analysis::real_path(named);
    if (std::ranges::count(done_, real) > 0) return;
    done_.push_back(real);
    const Text text = read_regular_file(real, limits::request_bytes);
    if (!text && fs::exists(real))
      throw std::runtime_error("it is not a readable file of at most 8 MiB");
    edit(real, text);
  } catch (const std::exception& error) {
    fmt::print(stderr, "dibs: left {} alone: {}\n", shown(named), printable(error.what()));
    has_failed_ = true;
  }
}

void Installer::change(const fs::path& file, const Text& before, const Text& after) {
  if (before && ::access(file.c_str(), W_OK) != 0) throw std::runtime_error("it is read-only");
  has_changed_ = true;
  if (is_dry_run_) {
    fmt::print("--- {}\n+++ {}\n{}", before ? "a/" + shown(file) : "/dev/null",
               after ? "b/" + shown(file) : "/dev/null",
               hunks(before.value_or(""), after.value_or("")));
    return;
  }
  if (after) {
    fs::create_directories(file.parent_path());
    replace_file(file, *after, Durability::synced, after->starts_with("#!") ? 0777 : 0666);
  } else {
    fs::remove(file);
  }
  fmt::print("{} {}\n", !before ? "created" : after ? "changed" : "removed", shown(file));
}

void Installer::move(const fs::path& from, const fs::path& to) {
  has_changed_ = true;
  if (!is_dry_run_) fs::rename(from, to);
  fmt::print("{} {} to {}\n", is_dry_run_ ? "would move" : "moved", shown(from), shown(to));
}

bool Installer::is_inside(const fs::path& file) const {
  return is_within(file, location_.worktree) ||
         is_within(file,
                   analysis::common_git_directory(location_.worktree).value_or(location_.worktree));
}

fs::path Installer::keepsake_of(const fs::path& file) const {
  return location_.store / "originals" / short_digest(file.native());
}

void Installer::keep(const fs::path& file, const std::string& content) const {
  if (is_dry_run_) return;
  make_store_directory(location_.store);
  make_store_directory(location_.store / "originals");
  replace_file(keepsake_of(file), content, Durability::synced);
}

std::string Installer::shown(const fs::path& file) const {
  return printable(
      (is_within(file, location_.worktree) ? file.lexically_relative(location_.worktree) : file)
          .native());
}

}  // namespace dibs::setup
