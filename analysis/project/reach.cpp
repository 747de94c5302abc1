#include "analysis/project/reach.hpp"

#include "messages/text.hpp"
#include "rules/sorted_set.hpp"

namespace dibs::analysis {
namespace {

constexpr std::size_t paths_listed = 20;
constexpr std::size_t most_for_medium = 5;

void cut_short(std::vector<std::string>& paths, const char* name, BlastRadius& radius) {
  if (paths.size() <= paths_listed) return;
  paths.resize(paths_listed);
  radius.shortened.emplace_back(name);
}

}  // namespace

Reach reach_of(const Project& project, const rules::PathSet& scope) {
  Reach reach;
  const auto& sources = project.sources();
  std::vector<bool> is_reached(sources.size());
  std::vector<std::uint32_t> reached;
  for (const Source& source : sources) {
    if (!scope.covers(source.path)) continue;
    is_reached[reached.emplace_back(source.index)] = true;
    for (const Definition& definition : source.facts->definitions) {
      reach.worst = {std::max(reach.worst.complexity, definition.complexity),
                     std::max(reach.worst.coupling, definition.coupling),
                     std::max(reach.worst.cohesion, definition.cohesion)};
    }
  }
  const std::size_t in_scope = reached.size();
  for (const std::uint32_t own : reached) {
    for (const std::uint32_t target : project.imports_of(sources[own], false)) {
      if (!is_reached[target]) reach.neighbours.push_back(sources[target].path);
    }
  }

  // Breadth first, so the nearest come first.
  BlastRadius& radius = reach.radius;
  for (std::size_t next = 0; next < reached.size(); ++next) {
    for (const std::uint32_t importer : project.importers()[reached[next]]) {
      if (is_reached[importer]) continue;
      is_reached[reached.emplace_back(importer)] = true;
      const std::string& path = sources[importer].path;
      if (radius.tests.size() <= paths_listed && is_test(path))
        radius.tests.push_back(as_utf8(path));
      if (next >= in_scope) continue;
      radius.direct_dependents.push_back(as_utf8(path));
      reach.neighbours.push_back(path);
    }
  }
  make_set(radius.direct_dependents);
  make_set(reach.neighbours);
  radius.direct_count = radius.direct_dependents.size();
  radius.transitive_count = reached.size() - in_scope;
  if (radius.direct_count > 0)
    radius.radius_level =
        radius.direct_count > most_for_medium ? RadiusLevel::high : RadiusLevel::medium;
  cut_short(radius.direct_dependents, "direct_dependents", radius);
  cut_short(radius.tests, "tests", radius);
  return reach;
}

}  // namespace dibs::analysis
