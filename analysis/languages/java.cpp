#include <tree_sitter/api.h>

#include "analysis/languages/queries.hpp"
#include "analysis/project/project.hpp"

extern "C" const TSLanguage* tree_sitter_java();

namespace dibs::analysis {
namespace {

bool mentions(const Facts& facts, std::string_view member) {
  return facts.is_open || facts.uses(hash_of_name(member)) ||
         std::ranges::any_of(facts.definitions, [&](const Definition& definition) {
           return definition.bare_name() == member;
         });
}

/// Nothing is sure: a class can be generated, or sit in a library's part of the same package, and a
/// member can be inherited.
Resolution resolve(const Project& project, const Source& /*importer*/, const Import& import) {
  const std::string& name = import.module;
  Resolution resolution;
  for (const Source* file :
       import.is_wildcard ? project.group("java:" + name) : std::span<const Source* const>{}) {
    resolution.targets.push_back(file->index);
    resolution.is_found = true;
  }
  for (std::size_t end = name.size(); !resolution.is_found;) {
    const std::size_t dot = end == 0 ? std::string::npos : name.rfind('.', end - 1);
    if (dot == std::string::npos) break;
    const std::string type = name.substr(dot + 1, end - dot - 1);
    for (const Source* file : project.group("java:" + name.substr(0, dot))) {
      if (!file->facts->provides(type) &&
          !(file->facts->is_open && file->path.ends_with(type + ".java")))
        continue;
      resolution = {.targets = {file->index}, .is_found = true};
      const std::string member = name.substr(name.rfind('.') + 1);
      if (end < name.size() && !mentions(*file->facts, member))
        resolution.missing_names.push_back(member);
    }
    end = dot;
  }
  return resolution;
}

std::string group(const Source& source) {
  return "java:" + source.facts->package;
}

}  // namespace

Language java() {
  return {.name = LanguageName::java,
          .key = "java",
          .extensions = {".java"},
          .grammar = tree_sitter_java,
          .query = queries::java,
          .gaps =
              {
                  {R"(\bimport module )", "import "},
                  // An annotation before the dots of varargs.
                  {R"( @\w{1,60} \.\.\.)", "..."},
                  // A record pattern with a qualified name.
                  {R"(\b(case|instanceof) (?:\w{1,60}\.){1,8}([A-Z]\w{0,60}\())", "$1 $2"},
              },
          .resolve = resolve,
          .group = group};
}

}  // namespace dibs::analysis
