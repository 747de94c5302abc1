#include "rules/changes/scope.hpp"

#include <algorithm>

#include "rules/hash_map.hpp"
#include "rules/paths/footprint.hpp"

namespace dibs::rules {
namespace {

HashSet<std::string> identities_of(const std::vector<std::string>& paths) {
  HashSet<std::string> identities;
  for (const std::string& path : paths) identities.insert(identity_of({path}));
  return identities;
}

void add_new(std::vector<std::string>& paths, const std::vector<std::string>& more,
             HashSet<std::string>& known) {
  std::ranges::copy_if(more, std::back_inserter(paths), [&](const std::string& path) {
    return known.insert(identity_of({path})).second;
  });
}

}  // namespace

std::vector<std::string> allowed_paths(const Scope& scope) {
  std::vector<std::string> paths = scope.allowed_files;
  paths.insert(paths.end(), scope.allowed_related.begin(), scope.allowed_related.end());
  return paths;
}

Files entries_for(const Scope& scope, Files has) {
  HashSet<std::string> known = identities_of(scope_of(has).allowed_files);
  std::vector<std::string> paths;
  add_new(paths, allowed_paths(scope), known);
  for (std::string& path : paths) has.push_back({std::move(path)});
  return has;
}

Scope scope_of(const Files& files) {
  Scope scope;
  HashSet<std::string> known;
  for (const FileEntry& entry : files) {
    if (entry.intent_level > level::read) add_new(scope.allowed_files, {entry.file_path}, known);
  }
  return scope;
}

bool repeats_all_of(const Scope& outer, const Scope& inner) {
  const HashSet<std::string> known = identities_of(allowed_paths(outer));
  return std::ranges::all_of(allowed_paths(inner), [&](const std::string& path) {
    return known.contains(identity_of({path}));
  });
}

Scope widened(Scope scope, const Scope& more) {
  HashSet<std::string> allowed = identities_of(allowed_paths(scope));
  add_new(scope.allowed_files, more.allowed_files, allowed);
  add_new(scope.allowed_related, more.allowed_related, allowed);
  const HashSet<std::string> named = identities_of(allowed_paths(more));
  std::erase_if(scope.forbidden,
                [&](const std::string& path) { return named.contains(identity_of({path})); });
  HashSet<std::string> forbidden = identities_of(scope.forbidden);
  add_new(scope.forbidden, more.forbidden, forbidden);
  return scope;
}

}  // namespace dibs::rules
