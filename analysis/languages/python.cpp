#include <tree_sitter/api.h>

#include <regex>

#include "analysis/languages/queries.hpp"
#include "analysis/project/project.hpp"
#include "messages/text.hpp"

extern "C" const TSLanguage* tree_sitter_python();

namespace dibs::analysis {
namespace {

/// `stem` is a path without extension.
const Source* module_at(const Project& project, const std::string& stem) {
  for (const char* ending : {"/__init__.py", ".py", "/__init__.pyi", ".pyi"}) {
    if (const Source* source = project.find(stem.empty() ? ending + 1 : stem + ending))
      return source;
  }
  return nullptr;
}

bool is_package(const Project& project, const std::string& directory) {
  return project.find(join_path(directory, "__init__.py")) != nullptr;
}

/// A directory without `__init__.py`, or a module that is compiled from another language.
bool is_there_otherwise(const Project& project, const std::string& stem) {
  const Snapshot& files = project.snapshot();
  const auto is_compiled = [&](const char* ending) {
    return static_cast<bool>(files[stem + ending]);
  };
  return files.has_under(stem + '/') || files.has_under(stem + ".cpython") ||
         std::ranges::any_of(std::array{".pyx", ".c", ".cpp", ".so", ".py.in"}, is_compiled);
}

bool has_python_under(const Project& project, const std::string& prefix) {
  const auto& sources = project.sources();
  for (auto source = std::ranges::lower_bound(sources, prefix, {}, &Source::path);
       source != sources.end() && source->path.starts_with(prefix); ++source) {
    if (source->path.ends_with(".py")) return true;
  }
  return false;
}

/// A module beside a script hides a library of its name only when the script is run as one.
bool may_be_a_library(const Source& importer, const Import& import, const Source& module) {
  const std::string directory = parent_of(importer.path);
  return !directory.empty() && directory != "src" &&
         module.path == directory + '/' + import.module + ".py";
}

/// The directory on `sys.path` that has the top-level module `top`.
std::optional<std::string> root_of(const Project& project, const Source& importer,
                                   const std::string& top) {
  std::string own_root = parent_of(importer.path);
  while (!own_root.empty() && is_package(project, own_root)) own_root = parent_of(own_root);
  for (const std::string& root : {own_root, std::string{}, std::string{"src"}}) {
    if (module_at(project, join_path(root, top)) != nullptr) return root;
  }
  // Another project of a monorepo, if only one has a package of this name.
  std::vector<std::string> roots;
  for (const Source* init : project.group("python:" + top)) {
    std::string root = parent_of(parent_of(init->path));
    if (!is_package(project, root) && !is_test(init->path)) roots.push_back(std::move(root));
  }
  if (roots.size() == 1) return roots.front();
  for (const char* root : {"", "src"}) {
    if (has_python_under(project, join_path(root, top) + '/')) return root;
  }
  return std::nullopt;
}

std::optional<std::string> stem_of(const Project& project, const Source& importer,
                                   const std::string& module) {
  const std::size_t dots = std::min(module.find_first_not_of('.'), module.size());
  std::string relative = module.substr(dots);
  std::ranges::replace(relative, '.', '/');
  if (dots == 0) {
    const auto root = root_of(project, importer, relative.substr(0, relative.find('/')));
    return root ? std::optional{join_path(*root, relative)} : std::nullopt;
  }
  std::string base = importer.path;
  for (std::size_t i = 0; i < dots; ++i) base = parent_of(base);
  return join_path(base, relative);
}

/// Only a plain package is known to have no submodules but those on disk.
bool is_surely_missing(const Project& project, std::string stem) {
  do {
    stem = parent_of(stem);
  } while (!stem.empty() && module_at(project, stem) == nullptr &&
           !is_there_otherwise(project, stem));
  const Source* parent = project.find(join_path(stem, "__init__.py"));
  return parent != nullptr && !parent->facts->is_open && !parent->facts->may_generate_names;
}

Resolution resolve(const Project& project, const Source& importer, const Import& import) {
  const auto stem = stem_of(project, importer, import.module);
  if (!stem) return {};
  const Source* module = module_at(project, *stem);
  if (module == nullptr && !stem->empty() && !is_there_otherwise(project, *stem)) {
    const bool is_sure = import.module.starts_with('.') || is_surely_missing(project, *stem);
    return is_sure ? Resolution{.expected = *stem + ".py", .is_sure = true} : Resolution{};
  }

  // In `__init__.py`, `from . import a` is itself what offers `a`.
  const bool is_own = module == &importer;
  Resolution resolution{.is_found = true,
                        .is_sure = module != nullptr && !is_own &&
                                   !module->facts->may_generate_names &&
                                   !may_be_a_library(importer, import, *module)};
  bool needs_module = import.names.empty();
  for (const std::string& name : import.names) {
    const std::string child = join_path(*stem, name);
    if (const Source* submodule = module_at(project, child)) {
      resolution.targets.push_back(submodule->index);
      continue;
    }
    needs_module = true;
    const bool is_offered =
        name.starts_with("__") ||
        (is_own ? importer.facts->is_open : module != nullptr && project.offers(*module, name));
    if (!is_offered && !is_there_otherwise(project, child)) {
      resolution.missing_names.push_back(name);
      resolution.expected = child + ".py";
    }
  }
  if (needs_module && module != nullptr) resolution.targets.push_back(module->index);
  return resolution;
}

std::string group(const Source& source) {
  if (!source.path.ends_with("/__init__.py")) return {};
  const std::string directory = parent_of(source.path);
  return "python:" + std::string{file_name(directory)};
}

void refine(Facts& facts, std::string_view text) {
  // `__getattr__` mostly serves names that the module spells out. Any other is in doubt.
  facts.may_generate_names = std::ranges::count(facts.provided, "__getattr__") > 0;
  if (facts.may_generate_names) {
    static const std::regex quoted{R"(["'](\w{1,80})["'])"};
    for (std::cregex_iterator name{text.begin(), text.end(), quoted}, end; name != end; ++name)
      facts.provided.push_back(name->str(1));
  }
  for (const std::string_view dynamic :
       {"globals()", "sys.modules[__name__", "extend_path(", "\nlocals()"}) {
    facts.is_open |= text.find(dynamic) != std::string_view::npos;
  }
}

}  // namespace

Language python() {
  return {.name = LanguageName::python,
          .key = "python",
          .extensions = {".py", ".pyi"},
          .grammar = tree_sitter_python,
          .query = queries::python,
          .gaps =
              {
                  // Defaults of type parameters: def f[T = int]().
                  {R"(\b((?:def|class|type) \w{1,80})\[[^\n(]{1,200}=[^\n(]{1,200}?\]( ?[(:=]))",
                   "$1$2"},
                  // A format that fills with `=`.
                  {R"((\{[^{}\n]{1,80}):=([<>^]))", "$1:*$2"},
                  // Template strings.
                  {R"(([^\w'"\\])(?:t|rt|tr)(["']))", "$1f$2"},
              },
          .resolve = resolve,
          .group = group,
          .refine = refine,
          .has_significant_indentation = true,
          .forbids_cycles = true};
}

}  // namespace dibs::analysis
