#include "analysis/stamps.hpp"

#include <boost/container_hash/hash.hpp>

#include "analysis/git/git.hpp"
#include "analysis/git/repository.hpp"
#include "analysis/git/worktree.hpp"
#include "messages/limits.hpp"
#include "persistence/descriptor.hpp"
#include "persistence/files.hpp"
#include "rules/paths/path_set.hpp"
#include "rules/sorted_set.hpp"

namespace dibs::analysis {

namespace {

/// Any others count as changed even when they are only touched.
constexpr std::size_t most_read = 256;

std::optional<std::uint64_t> content_digest(const std::filesystem::path& file) {
  const auto content = read_regular_file(file, limits::parsed_bytes);
  return content ? std::optional{std::hash<std::string>{}(*content)} : std::nullopt;
}

StringMap<rules::Stamp> stamp_held_files(const std::filesystem::path& worktree,
                                         const std::vector<IntentRef>& intents) {
  StringMap<rules::Stamp> stamps;
  const Descriptor top{checked(::open(worktree.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC),
                               "cannot open " + worktree.string())};
  const auto stamp = [&](const std::string& path) {
    if (const Signature file = signature_of(path.c_str(), top.get()))
      stamps[path].status = boost::hash_value(
          std::tuple{file.inode, file.size, file.changed_at.time_since_epoch().count()});
  };
  std::vector<std::string> patterns;
  for (const IntentRef& intent : intents) {
    for (const auto& [path, intent_level, sections] : intent->files) {
      if (intent_level > level::read)
        rules::is_one_file(path) ? stamp(path) : patterns.push_back(path);
    }
  }
  if (patterns.empty() || !git_directory(worktree)) return stamps;

  GitCall listing{{"ls-files", "--cached", "--others", "--exclude-standard", "-z"}};
  std::ranges::move(pathspecs_for(patterns), std::back_inserter(listing.arguments));
  const rules::PathSet held{std::move(patterns)};
  for (const std::string& path : list_from_git(worktree, listing)) {
    if (held.covers(path)) stamp(path);
  }
  return stamps;
}

}  // namespace

rules::Watch start_watch(const std::filesystem::path& worktree, std::vector<IntentRef> holders) {
  auto stamps = stamp_held_files(worktree, holders);
  std::size_t read = 0;
  for (auto file = stamps.begin(); file != stamps.end() && read < most_read; ++file, ++read)
    file->second.content = content_digest(worktree / file->first);
  return {std::move(holders), std::move(stamps)};
}

std::vector<std::string> changed_since(const rules::Watch& watch,
                                       const std::filesystem::path& worktree) {
  const auto now = stamp_held_files(worktree, watch.holders);
  std::vector<std::string> paths;
  for (const auto& [path, stamp] : now) {
    const rules::Stamp* before = find_in(watch.stamps, path);
    const bool is_same = before != nullptr &&
                         (before->status == stamp.status ||
                          (before->content && before->content == content_digest(worktree / path)));
    if (!is_same) paths.push_back(path);
  }
  for (const auto& [path, stamp] : watch.stamps) {
    if (!now.contains(path)) paths.push_back(path);
  }
  make_set(paths);
  return paths;
}

}  // namespace dibs::analysis
