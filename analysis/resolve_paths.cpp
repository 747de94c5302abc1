#include "analysis/resolve_paths.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/openat2.h>
#include <sys/syscall.h>

#include <boost/url/pct_string_view.hpp>

#include <algorithm>

#include "analysis/links.hpp"
#include "messages/limits.hpp"
#include "messages/text.hpp"
#include "persistence/descriptor.hpp"
#include "rules/hash_map.hpp"
#include "rules/paths/footprint.hpp"
#include "rules/paths/pattern.hpp"
#include "rules/paths/spelling.hpp"

namespace dibs::analysis {
namespace {

namespace fs = std::filesystem;

std::optional<std::string> from_absolute(const fs::path& path, const fs::path& own) {
  const auto found = find_in_repository(path, own);
  return found ? std::optional{found->path} : std::nullopt;
}

enum class OnDisk { directory, other, needs_a_closer_look };

/// One system call for the usual path, which passes through no symlink.
OnDisk glance_at(const std::string& path) {
  open_how how{.flags = O_PATH | O_DIRECTORY | O_CLOEXEC, .resolve = RESOLVE_NO_SYMLINKS};
  const Descriptor opened{
      static_cast<int>(::syscall(SYS_openat2, AT_FDCWD, path.c_str(), &how, sizeof how))};
  if (opened) return OnDisk::directory;
  return errno == ENOENT || errno == ENOTDIR ? OnDisk::other : OnDisk::needs_a_closer_look;
}

Result<std::string> with_disk_facts(std::string tidy, const fs::path& worktree) {
  OnDisk found = glance_at(worktree.native() + '/' + tidy);
  if (found == OnDisk::needs_a_closer_look) {
    const fs::path absolute = worktree / tidy;
    std::error_code unreadable;
    if (fs::is_directory(absolute, unreadable)) found = OnDisk::directory;
    auto real = rules::tidy_path(from_absolute(absolute, worktree).value_or(tidy));
    if (!real) return real;
    tidy = std::move(*real);
  }
  if (found == OnDisk::directory && !tidy.ends_with('/') && rules::is_plain(tidy)) tidy += '/';
  return tidy;
}

/// The path in a `file://` URL. Its host, if it has one, is taken to be this machine.
std::optional<std::string> path_in_url(std::string_view after_scheme) {
  if (after_scheme.starts_with("//")) {
    after_scheme.remove_prefix(std::min(after_scheme.find('/', 2), after_scheme.size()));
  }
  const auto escaped = boost::urls::make_pct_string_view(after_scheme);
  return escaped ? std::optional{escaped->decode()} : std::nullopt;
}

Problem check_expanded_size(const Files& files, const tools::Place& place) {
  std::size_t paths = 0;
  std::size_t patterns = 0;
  std::size_t bytes = 0;
  for (const FileEntry& entry : files) {
    if (rules::is_plain(entry.file_path)) continue;
    for (const std::string& alternative : rules::alternatives_of(entry.file_path)) {
      ++paths;
      patterns += rules::has_wildcard(alternative) ? 1 : 0;
      bytes += alternative.size();
    }
    if (paths <= limits::expanded_paths && patterns <= limits::patterns &&
        bytes <= limits::expanded_bytes)
      continue;
    return bad_argument(
        place.text(),
        fmt::format("is past a limit for one list, once its braces are expanded: {} patterns, {} "
                    "paths, or {} bytes.",
                    limits::patterns, limits::expanded_paths, limits::expanded_bytes),
        Code::limit);
  }
  return {};
}

/// Each section is compared with each of another intent's, however many entries they are spread
/// over.
Problem check_sections_per_path(const Files& files, const tools::Place& place) {
  StringMap<std::size_t> counts;
  for (const FileEntry& entry : files) {
    if (!entry.target_sections.empty() &&
        (counts[fold(entry.file_path)] += entry.target_sections.size()) > limits::sections)
      return bad_argument(
          place.text(),
          fmt::format("is past the limit of {} sections for one path.", limits::sections),
          Code::limit);
  }
  return {};
}

/// Replaces an entry with braces by its alternatives, if the disk gives one of them another
/// spelling.
void resolve_alternatives(Files& files, const fs::path& worktree) {
  for (std::size_t i = 0, given = files.size(); i < given; ++i) {
    if (files[i].file_path.find('{') == std::string::npos) continue;
    const std::vector<std::string> spelled = rules::alternatives_of(files[i].file_path);
    std::vector<std::string> real = spelled;
    for (std::string& path : real) {
      if (auto resolved = with_disk_facts(path, worktree)) path = std::move(*resolved);
    }
    if (real == spelled) continue;
    files[i].file_path = real.front();
    for (std::size_t more = 1; more < real.size(); ++more)
      files.emplace_back(FileEntry{files[i]}).file_path = real[more];
  }
}

}  // namespace

Result<std::string> resolve_path(std::string_view spelled, const fs::path& worktree) {
  std::string path{trim(spelled)};
  if (constexpr std::string_view scheme = "file:"; path.size() > scheme.size() &&
                                                   path[scheme.size()] == '/' &&
                                                   fold(path.substr(0, scheme.size())) == scheme) {
    auto decoded = path_in_url(std::string_view{path}.substr(scheme.size()));
    if (!decoded || decoded->empty() || !is_utf8(*decoded)) {
      return Refusal{Code::invalid_argument, "is not a valid file:// URL. Give the plain path."};
    }
    path = std::move(*decoded);
  }
  if (path.find('\0') != std::string::npos) {
    return Refusal{Code::invalid_argument, "must not hold a NUL character."};
  }
  std::ranges::replace(path, '\\', '/');
  if (path.starts_with('/')) path = from_absolute(path, worktree).value_or(path);
  auto tidy = rules::tidy_path(std::move(path));
  return tidy ? with_disk_facts(std::move(*tidy), worktree) : tidy;
}

Problem resolve_paths(Files& files, const fs::path& worktree, const tools::Place& place,
                      std::string_view path_field) {
  for (std::size_t i = 0; i < files.size(); ++i) {
    auto path = resolve_path(files[i].file_path, worktree);
    if (!path) {
      const tools::Place entry = place.item(i);
      return bad_argument((path_field.empty() ? entry : entry.field(path_field)).text(),
                          path.refusal().message, path.refusal().code);
    }
    files[i].file_path = std::move(*path);
  }
  if (auto problem = check_expanded_size(files, place)) return problem;
  resolve_alternatives(files, worktree);
  rules::drop_repeats(files);
  return check_sections_per_path(files, place);
}

}  // namespace dibs::analysis
