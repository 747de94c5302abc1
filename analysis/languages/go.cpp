#include <tree_sitter/api.h>

#include <iomanip>
#include <sstream>

#include "analysis/languages/queries.hpp"
#include "analysis/project/project.hpp"

extern "C" const TSLanguage* tree_sitter_go();

namespace dibs::analysis {
namespace {

/// Each module's path, with its directory.
using Modules = std::vector<std::pair<std::string, std::string>>;

Modules modules_in(const Project& project) {
  Modules modules;
  for (const Source* file : project.group("go.mod")) {
    const std::string text = '\n' + file->facts->text;
    std::istringstream declaration{text.substr(std::min(text.find("\nmodule"), text.size()))};
    std::string path;
    declaration >> path >> std::quoted(path);
    if (!path.empty()) modules.emplace_back(path, parent_of(file->path));
  }
  return modules;
}

Resolution resolve(const Project& project, const Source& importer, const Import& import) {
  const Modules::value_type* module = nullptr;
  for (const auto& candidate : project.memo<Modules>("go", [&] { return modules_in(project); })) {
    const bool holds_it = (import.module + '/').starts_with(candidate.first + '/');
    if (holds_it && (module == nullptr || candidate.first.size() > module->first.size()))
      module = &candidate;
  }
  if (module == nullptr) return {};
  const std::string directory =
      join_path(module->second, import.module.substr(module->first.size()));
  const auto files = project.group("go:" + directory);
  if (files.empty()) {
    // A module that is required from elsewhere can have a path below this one's.
    const std::string& manifest = project.find(join_path(module->second, "go.mod"))->facts->text;
    return {.expected = join_path(directory, "package.go"),
            .is_sure = manifest.find(module->first + '/') == std::string::npos};
  }

  Resolution resolution{.is_found = true, .is_sure = true};
  std::string qualifier = import.alias;
  for (const Source* file : files) {
    resolution.targets.push_back(file->index);
    if (qualifier.empty() && file->facts->package != "main") qualifier = file->facts->package;
  }
  // A package's own tests may also use what its other test files declare.
  if (parent_of(importer.path) == directory) return resolution;
  for (const QualifiedName& name : importer.facts->qualified_names) {
    const auto offers_it = [&](const Source* file) { return project.offers(*file, name.member); };
    if (name.qualifier == qualifier && std::ranges::none_of(files, offers_it))
      resolution.missing_names.push_back(name.member);
  }
  return resolution;
}

std::string group(const Source& source) {
  return source.path.ends_with("_test.go") ? "" : "go:" + parent_of(source.path);
}

void refine(Facts& facts, std::string_view text) {
  // A generator that lives in the package's directory is no part of it.
  if (text.find("//go:build ignore") == std::string_view::npos) return;
  for (Import& import : facts.imports) import.is_at_load_time = false;
}

}  // namespace

Language go() {
  return {.name = LanguageName::go,
          .key = "go",
          .extensions = {".go"},
          .grammar = tree_sitter_go,
          .query = queries::go,
          .gaps =
              {
                  // Generic aliases.
                  {R"(\b(type \w{1,80})\[[^\n=]{1,200}\] =)", "$1 ="},
                  // `new` of an expression.
                  {R"(\bnew\()", "pointerTo("},
              },
          .resolve = resolve,
          .group = group,
          .refine = refine,
          .forbids_cycles = true,
          .reads_qualified_names = true};
}

}  // namespace dibs::analysis
