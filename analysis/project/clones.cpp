#include <fmt/core.h>

#include <utility>

#include "analysis/project/findings.hpp"

namespace dibs::analysis {
namespace {

struct Copy {
  const Source* source;
  const Definition* function;
};

using Copies = HashMap<std::uint64_t, std::vector<Copy>>;

/// A function's fingerprints of one kind.
using Prints = std::span<const std::uint64_t> (*)(const Definition&, const Settings&);

std::span<const std::uint64_t> whole_shape(const Definition& function, const Settings& settings) {
  return {&function.shape,
          function.shape != 0 && std::cmp_greater_equal(function.lines, settings.clone_lines) ? 1U
                                                                                              : 0U};
}

std::span<const std::uint64_t> block_shapes(const Definition& function,
                                            const Settings& /*settings*/) {
  return function.blocks;
}

/// Adds the functions outside tests that have one of the fingerprints that `copies` has as keys.
void gather(const Project& project, Prints prints, const Settings& settings, Copies& copies) {
  for (const Source& source : project.sources()) {
    for (const Definition& function : source.facts->definitions) {
      for (const std::uint64_t print : prints(function, settings)) {
        auto* group = find_in(copies, print);
        if (group == nullptr || function.is_test || is_test(source.path)) continue;
        if (group->empty() || group->back().function != &function)
          group->push_back({&source, &function});
      }
    }
  }
}

const Definition* former_function(const Comparison& comparison, const Copy& copy) {
  const Source* former = comparison.former(*copy.source);
  if (former == nullptr) return nullptr;
  const auto found =
      std::ranges::find(former->facts->definitions, copy.function->name, &Definition::name);
  return found == former->facts->definitions.end() ? nullptr : &*found;
}

/// Two that were copies before, and have been edited alike, are no new copy.
bool were_alike(const Comparison& comparison, Prints prints, const Copy& a, const Copy& b) {
  const Definition* former_a = former_function(comparison, a);
  const Definition* former_b = former_function(comparison, b);
  if (former_a == nullptr || former_b == nullptr) return false;
  const auto prints_a = prints(*former_a, comparison.settings);
  return (former_a->shape != 0 && former_a->shape == former_b->shape) ||
         std::ranges::find_first_of(prints_a, prints(*former_b, comparison.settings)) !=
             prints_a.end();
}

void find_copies(const Comparison& comparison, FindingKind kind, Prints prints,
                 HashSet<const Definition*>& reported, std::vector<RawFinding>& findings) {
  Copies now;
  for (const Source& source : comparison.after.sources()) {
    if (!comparison.is_changed(source)) continue;
    for (const Definition& function : source.facts->definitions) {
      for (const std::uint64_t print : prints(function, comparison.settings)) now[print];
    }
  }
  if (now.empty()) return;
  Copies then = now;
  gather(comparison.after, prints, comparison.settings, now);
  gather(comparison.before, prints, comparison.settings, then);

  for (auto& [print, group] : now) {
    // A function that has only moved leaves the count as it was.
    if (group.size() < 2 || group.size() <= then.at(print).size()) continue;
    const auto is_old = [&, print = print](const Copy& copy) {
      const Definition* former = former_function(comparison, copy);
      return former != nullptr &&
             std::ranges::count(prints(*former, comparison.settings), print) > 0;
    };
    std::stable_partition(group.begin(), group.end(), is_old);
    const Copy& original = group.front();
    for (const Copy& copy : std::span{group}.subspan(1)) {
      if (is_old(copy) || were_alike(comparison, prints, original, copy) ||
          !reported.insert(copy.function).second)
        continue;
      findings.push_back(make_finding(
          kind, *copy.source, copy.function->line, copy.function->name,
          fmt::format("{} {} {} in {}:{}. Share the code instead.", copy.function->name,
                      kind == FindingKind::clone ? "is a copy of" : "repeats four statements of",
                      original.function->name, original.source->path, original.function->line)));
    }
  }
}

}  // namespace

void find_clones(const Comparison& comparison, std::vector<RawFinding>& findings) {
  HashSet<const Definition*> reported;
  find_copies(comparison, FindingKind::clone, whole_shape, reported, findings);
  find_copies(comparison, FindingKind::block_clone, block_shapes, reported, findings);
}

}  // namespace dibs::analysis
