#include <fmt/format.h>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>

#include "analysis/project/findings.hpp"

namespace dibs::analysis {
namespace {

/// What a file loads. Go's unit is the package, which an import reaches through all of its files.
std::vector<std::uint32_t> loads_of(const Project& project, const Source& source) {
  const bool has_cycles = source.language != nullptr && source.language->forbids_cycles;
  return has_cycles ? project.imports_of(source, true) : std::vector<std::uint32_t>{};
}

/// For each file, a number that it shares with just those that it is in a cycle with.
const std::vector<int>& knots_of(const Project& project) {
  return project.memo<std::vector<int>>("knots", [&] {
    boost::adjacency_list<> graph{project.sources().size()};
    for (const Source& source : project.sources()) {
      for (const std::uint32_t target : loads_of(project, source))
        boost::add_edge(source.index, target, graph);
    }
    std::vector<int> knots(project.sources().size());
    boost::strong_components(graph, knots.data());
    return knots;
  });
}

/// The shortest way from `from` to `to`, both included, within their knot.
std::vector<std::string_view> way_between(const Project& project, std::uint32_t from,
                                          std::uint32_t to) {
  HashMap<std::uint32_t, std::uint32_t> came_from{{from, from}};
  std::vector pending{from};
  for (std::size_t next = 0; !came_from.contains(to); ++next) {
    for (const std::uint32_t target : loads_of(project, project.sources()[pending.at(next)])) {
      if (knots_of(project)[target] == knots_of(project)[to] &&
          came_from.emplace(target, pending[next]).second)
        pending.push_back(target);
    }
  }
  std::vector<std::string_view> way{project.sources()[to].path};
  for (; to != from; to = came_from.at(to))
    way.insert(way.begin(), project.sources()[came_from.at(to)].path);
  return way;
}

std::uint32_t line_of_import(const Project& project, const Source& source, std::uint32_t target) {
  const auto& resolutions = project.resolutions(source);
  for (std::size_t i = 0; i < resolutions.size(); ++i) {
    const Import& import = source.facts->imports[i];
    if (import.is_at_load_time && std::ranges::count(resolutions[i].targets, target) > 0)
      return import.line;
  }
  return 1;
}

/// Whether the two were in one cycle before.
bool were_knotted(const Comparison& comparison, const Source& a, const Source& b) {
  const Source* former_a = comparison.former(a);
  const Source* former_b = comparison.former(b);
  if (former_a == nullptr || former_b == nullptr) return false;
  const auto& knots = knots_of(comparison.before);
  return knots[former_a->index] == knots[former_b->index];
}

}  // namespace

void find_cycles(const Comparison& comparison, std::vector<RawFinding>& findings) {
  const Project& after = comparison.after;
  HashSet<int> reported;
  for (const Source& source : after.sources()) {
    if (!comparison.is_changed(source)) continue;
    const Source* former = comparison.former(source);
    const auto old_loads =
        former == nullptr ? std::vector<std::uint32_t>{} : loads_of(comparison.before, *former);
    for (const std::uint32_t index : loads_of(after, source)) {
      const Source& target = after.sources()[index];
      const Source* former_target = comparison.former(target);
      if (former_target != nullptr && std::ranges::binary_search(old_loads, former_target->index))
        continue;
      const int knot = knots_of(after)[source.index];
      if (knots_of(after)[index] != knot || were_knotted(comparison, source, target) ||
          !reported.insert(knot).second)
        continue;
      findings.push_back(make_finding(
          FindingKind::import_cycle, source, line_of_import(after, source, index), target.path,
          fmt::format("These import each other as they load: {} -> {}.", source.path,
                      fmt::join(way_between(after, index, source.index), " -> "))));
    }
  }
}

}  // namespace dibs::analysis
