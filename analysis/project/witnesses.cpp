#include "analysis/project/witnesses.hpp"

#include <fmt/core.h>

#include "messages/text.hpp"
#include "rules/paths/path_set.hpp"
#include "rules/paths/sections.hpp"

namespace dibs::analysis {
namespace {

/// In order of path.
const std::vector<std::string>& files_under(const Project& project, const std::string& pattern) {
  return project.memo<std::vector<std::string>>("files:" + pattern, [&] {
    const rules::PathSet covered{{pattern}};
    std::vector<std::string> paths;
    project.snapshot().for_each([&](const std::string& path, const FileState& /*state*/) {
      if (covered.covers(path)) paths.push_back(path);
    });
    std::ranges::sort(paths);
    return paths;
  });
}

}  // namespace

std::string Witnesses::of_path(const std::string& subject) const {
  if (rules::is_one_file(subject)) return project_.snapshot()[subject].blob;
  return project_.memo<std::string>("digest:" + subject, [&] {
    std::string all;
    for (const std::string& path : files_under(project_, subject))
      all.append(path).append(project_.snapshot()[path].blob);
    return all.empty() ? all : short_digest(all);
  });
}

std::string Witnesses::of_symbol(const std::string& symbol,
                                 const std::vector<Witness>& subjects) const {
  const std::string ending = rules::dotted_name(fold(symbol));
  std::string all;
  for (const Witness& subject : subjects) {
    for (const std::string& path : rules::is_one_file(subject.name)
                                       ? std::vector{subject.name}
                                       : files_under(project_, subject.name)) {
      const Source* source = project_.find(path);
      for (const Definition& definition :
           source == nullptr ? std::span<const Definition>{} : source->facts->definitions) {
        if (rules::dotted_name(fold(definition.name)).ends_with(ending))
          all += std::to_string(definition.digest);
      }
    }
  }
  return all.empty() ? all : short_digest(all);
}

void Witnesses::testify(MemoryRecord& record) const {
  for (Witness& subject : record.subjects) subject.digest = of_path(subject.name);
  for (Witness& symbol : record.symbols) symbol.digest = of_symbol(symbol.name, record.subjects);
}

std::optional<std::string> Witnesses::staleness(const MemoryRecord& record) const {
  const bool is_by_symbol = std::ranges::any_of(
      record.symbols, [](const Witness& symbol) { return !symbol.digest.empty(); });
  for (const Witness& then : is_by_symbol ? record.symbols : record.subjects) {
    const std::string now =
        is_by_symbol ? of_symbol(then.name, record.subjects) : of_path(then.name);
    if (now != then.digest)
      return fmt::format("{} {}.", then.name, now.empty() ? "is gone" : "has changed since");
  }
  return std::nullopt;
}

}  // namespace dibs::analysis
