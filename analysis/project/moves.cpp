#include "analysis/project/moves.hpp"

#include "analysis/project/findings.hpp"
#include "messages/text.hpp"

namespace dibs::analysis {
namespace {

bool has_mostly_the_same_definitions(const Source* a, const Source* b) {
  if (a == nullptr || b == nullptr) return false;
  const HashSet<std::string_view> names = names_defined_in(a);
  const auto& others = b->facts->definitions;
  const std::size_t shared = std::ranges::count_if(
      others, [&](const Definition& other) { return names.contains(other.name); });
  return 2 * shared > std::max(names.size(), others.size());
}

}  // namespace

StringMap<std::string> find_moves(const Project& before, const Project& after,
                                  std::span<const std::string> changed) {
  constexpr std::size_t most_compared_by_definitions = 200;
  std::vector<const std::string*> removed;
  StringMap<const std::string*> by_blob;
  HashMap<std::string_view, const std::string*> by_name;
  for (const std::string& path : changed) {
    if (after.snapshot()[path]) continue;
    removed.push_back(&path);
    by_blob[before.snapshot()[path].blob] = by_name[file_name(path)] = &path;
  }
  StringMap<std::string> moves;
  for (const std::string& path : changed) {
    if (before.snapshot()[path]) continue;
    const auto is_alike = [&](const std::string* old) {
      return has_mostly_the_same_definitions(before.find(*old), after.find(path));
    };
    const std::string* const* old = find_in(by_blob, after.snapshot()[path].blob);
    const auto alike = old == nullptr && removed.size() <= most_compared_by_definitions
                           ? std::ranges::find_if(removed, is_alike)
                           : removed.end();
    if (alike != removed.end()) old = &*alike;
    if (old == nullptr) old = find_in(by_name, file_name(path));
    if (old != nullptr) moves[path] = **old;
  }
  return moves;
}

}  // namespace dibs::analysis
