#include <toml++/toml.h>
#include <tree_sitter/api.h>

#include "analysis/languages/queries.hpp"
#include "analysis/project/project.hpp"
#include "messages/text.hpp"

extern "C" const TSLanguage* tree_sitter_rust();

namespace dibs::analysis {
namespace {

bool is_directory_module(std::string_view path) {
  const std::string_view name = file_name(path);
  return name == "mod.rs" || name == "lib.rs" || name == "main.rs";
}

/// Cargo makes a crate of each file directly in these.
bool is_lone_crate(std::string_view path) {
  const std::string directory = '/' + parent_of(path);
  return std::ranges::any_of(std::array{"/bin", "/tests", "/examples", "/benches"},
                             [&](const char* name) { return directory.ends_with(name); });
}

const Source* module_at(const Project& project, const std::string& stem) {
  const Source* file = project.find(stem + ".rs");
  return file != nullptr ? file : project.find(join_path(stem, "mod.rs"));
}

const Source* child_of(const Project& project, const Source& parent, std::string_view name) {
  if (name.starts_with("r#")) name.remove_prefix(2);
  const Source* child =
      module_at(project, join_path(parent.path.substr(0, parent.path.rfind('.')), name));
  // A crate's root can have any name, and keeps its children beside it.
  return child != nullptr && !is_directory_module(parent.path)
             ? child
             : module_at(project, join_path(parent_of(parent.path), name));
}

/// A directory can hold both a library and a program.
std::vector<const Source*> modules_of(const Project& project, const std::string& directory) {
  std::vector modules{module_at(project, directory), project.find(join_path(directory, "lib.rs")),
                      project.find(join_path(directory, "main.rs"))};
  std::erase(modules, nullptr);
  return modules;
}

std::vector<const Source*> roots_above(const Project& project, const Source& file) {
  for (std::string path = file.path; !path.empty() && !is_lone_crate(path);) {
    path = parent_of(path);
    std::vector roots{project.find(join_path(path, "lib.rs")),
                      project.find(join_path(path, "main.rs"))};
    if (std::ranges::count(roots, &file) > 0) return {&file};
    std::erase(roots, nullptr);
    if (!roots.empty() || project.find(join_path(path, "Cargo.toml")) != nullptr) return roots;
  }
  return {};
}

StringMap<const Source*> crates_in(const Project& project) {
  StringMap<const Source*> crates;
  for (const Source* manifest : project.group("Cargo.toml")) {
    try {
      std::string name = toml::parse(manifest->facts->text)["package"]["name"].value_or("");
      std::ranges::replace(name, '-', '_');
      if (const Source* root = project.find(join_path(parent_of(manifest->path), "src/lib.rs")))
        crates[name] = root;
    } catch (const toml::parse_error&) {
      // Its crate then counts as someone else's.
    }
  }
  return crates;
}

/// The modules that a path may start in. Removes the segments that say so.
std::vector<const Source*> start_of(const Project& project, const Source& importer,
                                    const Import& import, std::string_view& path) {
  const std::string_view whole = path;
  const std::string_view first = take_field(path, '/');
  if (first == "crate") return roots_above(project, importer);
  const auto& crates =
      project.memo<StringMap<const Source*>>("rust", [&] { return crates_in(project); });
  if (const auto* root = find_in(crates, first);
      root != nullptr && !importer.facts->provides(first))
    return {*root};
  if (import.is_nested) return {};
  if (first == "self") return {&importer};
  if (first != "super") {
    path = whole;
    return importer.facts->provides(first) && child_of(project, importer, first) != nullptr
               ? std::vector{&importer}
               : std::vector<const Source*>{};
  }
  std::string directory = parent_of(importer.path);
  if (is_directory_module(importer.path)) directory = parent_of(directory);
  for (; path.starts_with("super/"); directory = parent_of(directory)) take_field(path, '/');
  return modules_of(project, directory);
}

bool declares_file_for(const Source& module, std::string_view name) {
  return std::ranges::any_of(module.facts->imports, [&](const Import& import) {
    return import.is_child && import.module == name;
  });
}

Resolution follow(const Project& project, const Source* module, std::string_view path) {
  for (;;) {
    const std::string_view name = take_field(path, '/');
    const Source* child =
        declares_file_for(*module, name) ? child_of(project, *module, name) : nullptr;
    if (child != nullptr && child != module) {
      module = child;
      continue;
    }
    Resolution resolution{
        .targets = {module->index},
        .is_found = true,
        // An exported macro is at its crate's root, wherever it is written.
        .is_sure = !module->facts->may_generate_names && !is_directory_module(module->path)};
    const Facts& facts = *module->facts;
    if (!name.empty() && !facts.is_open && !facts.provides(name))
      resolution.missing_names.emplace_back(name);
    return resolution;
  }
}

Resolution resolve(const Project& project, const Source& importer, const Import& import) {
  if (import.is_child) {
    if (import.is_nested) return {};
    const Source* child = child_of(project, importer, import.module);
    if (child != nullptr) return {.targets = {child->index}, .is_found = true};
    // An attribute can give it another path, or leave it out.
    return {.expected = join_path(parent_of(importer.path), import.module + ".rs"),
            .is_sure = !importer.facts->may_generate_names};
  }
  std::string_view path = import.module;
  Resolution resolution;
  for (const Source* start : start_of(project, importer, import, path)) {
    resolution = follow(project, start, path);
    if (resolution.missing_names.empty()) break;
  }
  return resolution;
}

/// Turns `a::{b, c::{self, d as e}}` into one import for each path, with `/` between segments.
void expand_use(const Import& use, Facts& facts) {
  std::vector<std::string> prefixes{""};
  std::string path;
  const auto finish = [&] {
    const std::size_t as = path.find(" as ");
    Import import = use;
    import.module = prefixes.back() + path.substr(0, as);
    std::erase(import.module, ' ');
    const bool is_glob = import.module.ends_with('*');
    if (is_glob || import.module.ends_with("/self")) import.module = parent_of(import.module);
    if (!trim(path).empty()) {
      facts.is_open |= is_glob && !use.is_nested;
      const std::string name =
          as == std::string::npos ? std::string{file_name(import.module)} : path.substr(as + 4);
      if (!use.is_nested) facts.provided.emplace_back(trim(name));
      facts.imports.push_back(std::move(import));
    }
    path.clear();
  };
  for (std::string_view rest = use.module; !rest.empty();
       rest.remove_prefix(std::min<std::size_t>(1, rest.size()))) {
    if (rest.starts_with("//")) rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1));
    if (rest.starts_with("::")) rest.remove_prefix(1);
    if (rest[0] == '{') prefixes.push_back(prefixes.back() + std::exchange(path, {}));
    if (rest[0] == ',' || rest[0] == '}') finish();
    if (rest[0] == '}' && prefixes.size() > 1) prefixes.pop_back();
    if (rest.find_first_of("{,}") != 0)
      path += rest[0] == ':' ? '/' : rest[0] == '\n' ? ' ' : rest[0];
  }
  finish();
}

void refine(Facts& facts, std::string_view /*text*/) {
  for (Import& import : std::exchange(facts.imports, {})) {
    import.is_child ? facts.imports.push_back(std::move(import)) : expand_use(import, facts);
  }
}

}  // namespace

Language rust() {
  return {.name = LanguageName::rust,
          .key = "rust",
          .extensions = {".rs"},
          .grammar = tree_sitter_rust,
          .query = queries::rust,
          .gaps =
              {
                  {R"(\basync (move )?\|)", "$1|"},
                  {R"(\bunsafe extern ("[^"\n]{0,20}" )?\{)", "extern $1{"},
                  {R"(\b(?:safe (fn|static)|unsafe (static))\b)", "$1$2"},
                  {R"(#\[unsafe\()", "#[checked("},
                  {R"( \+ use<[^>\n]{0,100}>)", ""},
                  // Raw borrows, and a plain borrow of something named `raw`.
                  {R"(&raw (?:const|mut) )", "&"},
                  {R"(&raw\b)", "&raw_"},
                  // Tokens that a macro may take, and the grammar does not know.
                  {R"(~)", "-"},
                  {R"(\b(str|bool|char|try)!)", "$1_!"},
              },
          .resolve = resolve,
          .refine = refine};
}

}  // namespace dibs::analysis
