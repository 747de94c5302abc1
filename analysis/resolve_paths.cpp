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
std::optional<std::string> from_worktree_top(const fs::path& path, const fs::path& own) {
  const auto repository = common_git_directory(own);
  for (fs::path top = path;; top = top.parent_path()) {
    if (is_same_file(top, own) || (repository && common_git_directory(top) == repository)) {
      return path.lexically_relative(top);
    }
    if (top == top.root_path()) return std::nullopt;
  }
}

std::optional<std::string> from_absolute(const fs::path& path, const fs::path& own) {
  std::error_code unreadable;
  const fs::path real = fs::weakly_canonical(path, unreadable);
  auto relative = unreadable ? std::nullopt : from_worktree_top(real, own);
  // A link that leads out of the repository is known by its own name.
  if (!relative && real != path) relative = from_worktree_top(path.lexically_normal(), own);
  return relative && is_utf8(*relative) ? relative : std::nullopt;
}

enum class OnDisk { directory, other, needs_a_closer_look };

/// One system call for the usual path, which passes through no symlink.
OnDisk glance_at(int directory, const std::string& path) {
  open_how how{.flags = O_PATH | O_DIRECTORY | O_CLOEXEC, .resolve = RESOLVE_NO_SYMLINKS};
  const Descriptor opened{
      static_cast<int>(::syscall(SYS_openat2, directory, path.c_str(), &how, sizeof how))};
  if (opened) return OnDisk::directory;
  return errno == ENOENT || errno == ENOTDIR ? OnDisk::other : OnDisk::needs_a_closer_look;
}

Result<std::string> with_disk_facts(std::string tidy, Worktree worktree) {
  OnDisk found = worktree.descriptor >= 0 ? glance_at(worktree.descriptor, tidy)
                                          : glance_at(AT_FDCWD, worktree.top.native() + '/' + tidy);
  if (found == OnDisk::needs_a_closer_look) {
    const fs::path absolute = worktree.top / tidy;
    std::error_code unreadable;
    if (fs::is_directory(absolute, unreadable)) found = OnDisk::directory;
    auto real = rules::tidy_path(from_absolute(absolute, worktree.top).value_or(tidy));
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
  std::size_t bytes = 0;
  for (const FileEntry& entry : files) {
    if (entry.file_path.find('{') == std::string::npos) continue;
    for (const std::string& key : rules::keys_of(entry.file_path)) {
      if (++paths <= limits::expanded_paths && (bytes += key.size()) <= limits::expanded_bytes)
        continue;
      return bad_argument(place.text(),
                          fmt::format("is past the limit of {} {{a,b}} expansions, or {} bytes of "
                                      "them, in one list.",
                                      limits::expanded_paths, limits::expanded_bytes),
                          Code::limit);
    }
  }
  return {};
}

}  // namespace

Result<std::string> resolve_path(std::string_view spelled, Worktree worktree) {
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
  if (path.starts_with('/')) path = from_absolute(path, worktree.top).value_or(path);
  auto tidy = rules::tidy_path(std::move(path));
  return tidy ? with_disk_facts(std::move(*tidy), worktree) : tidy;
}

Problem resolve_paths(Files& files, Worktree worktree, const tools::Place& place) {
  for (std::size_t i = 0; i < files.size(); ++i) {
    auto path = resolve_path(files[i].file_path, worktree);
    if (!path) {
      const tools::Place entry = place.item(i);
      return bad_argument(entry.field("filePath").text(), path.refusal().message,
                          path.refusal().code);
    }
    files[i].file_path = std::move(*path);
  }
  rules::drop_repeats(files);
  return check_expanded_size(files, place);
}

}  // namespace dibs::analysis
