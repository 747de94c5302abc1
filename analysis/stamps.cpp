#include "analysis/stamps.hpp"

#include <boost/container_hash/hash.hpp>

#include "analysis/git/git.hpp"
#include "analysis/git/worktree.hpp"
#include "analysis/repository.hpp"
#include "persistence/descriptor.hpp"
#include "rules/paths/path_set.hpp"

namespace dibs::analysis {

StringMap<std::uint64_t> stamp_held_files(const std::filesystem::path& worktree,
                                          const std::vector<IntentRef>& intents) {
  StringMap<std::uint64_t> stamps;
  const Descriptor top{checked(::open(worktree.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC),
                               "cannot open " + worktree.string())};
  const auto stamp = [&](const std::string& path) {
    if (const Signature file = signature_of(path.c_str(), top.get()))
      stamps[path] = boost::hash_value(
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

}  // namespace dibs::analysis
