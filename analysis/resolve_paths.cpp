#include "analysis/resolve_paths.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/openat2.h>
#include <sys/syscall.h>

#include <boost/url/pct_string_view.hpp>

#include <algorithm>

#include "analysis/repository.hpp"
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

std::optional<std::string> own_path_of_link(std::string_view spelled, const fs::path& worktree) {
  const fs::path link = worktree / trim(spelled);
  std::error_code missing;
  if (!fs::is_symlink(link, missing)) return std::nullopt;
  auto own =
      from_worktree_top(fs::canonical(link.parent_path(), missing) / link.filename(), worktree);
  return own && is_utf8(own->path) && own->path != "." ? std::optional{own->path} : std::nullopt;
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
