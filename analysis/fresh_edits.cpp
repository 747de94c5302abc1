#include "analysis/fresh_edits.hpp"

#include "rules/paths/path_set.hpp"

namespace dibs::analysis {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_kept = 100'000;
/// Claims wait while a directory is read.
constexpr std::size_t most_walked = 256;

}  // namespace

void FreshEdits::note(const Files& files, const fs::path& worktree) {
  const std::string top = worktree / "";
  for (const FileEntry& entry : files) {
    const std::string& path = entry.file_path;
    rules::is_one_file(path) ? note_file(top + path) : note_files_covered_by(path, top);
  }
}

bool FreshEdits::came_before_its_claim(const fs::path& file, const Signature& signature) const {
  const std::lock_guard lock{mutex_};
  const Signature* seen = find_in(seen_, file.native());
  return seen != nullptr && *seen == signature;
}

bool FreshEdits::was_missing_between(const fs::path& file, Instant from, Instant until) const {
  const std::lock_guard lock{mutex_};
  const auto first = missing_.lower_bound({file.native(), from});
  return first != missing_.end() && first->first == file.native() && first->second <= until;
}

void FreshEdits::note_file(const std::string& file) {
  const auto now = std::chrono::system_clock::now();
  const Signature signature = signature_of(file.c_str(), AT_FDCWD);
  if (signature && signature.changed_at + 2 * file_clock_lag < now) return;
  const std::lock_guard lock{mutex_};
  if (seen_.size() == most_kept) seen_.clear();
  if (missing_.size() == most_kept) missing_.clear();
  if (signature) seen_[file] = signature;
  if (!signature) missing_.emplace(file, std::chrono::floor<Duration>(now));
}

void FreshEdits::note_files_covered_by(const std::string& pattern, const std::string& top) {
  const rules::PathSet covered{std::vector{pattern}};
  const std::string directory =
      pattern.substr(0, pattern.rfind('/', pattern.find_first_of("*?{")) + 1);
  std::error_code unreadable;
  fs::recursive_directory_iterator file{top + directory, unreadable}, end;
  for (std::size_t walked = 0; file != end && walked < most_walked;
       file.increment(unreadable), ++walked) {
    const std::string& path = file->path().native();
    if (file_name(path) == ".git") file.disable_recursion_pending();
    if (covered.covers(std::string_view{path}.substr(top.size()))) note_file(path);
  }
}

}  // namespace dibs::analysis
