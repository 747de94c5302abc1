#include <tree_sitter/api.h>

#include "analysis/languages/queries.hpp"
#include "analysis/languages/tsconfig.hpp"

extern "C" const TSLanguage* tree_sitter_javascript();
extern "C" const TSLanguage* tree_sitter_typescript();
extern "C" const TSLanguage* tree_sitter_tsx();

namespace dibs::analysis {
namespace {

/// The file that a path names once extensions and index files are tried, as bundlers and `tsc` do.
std::optional<std::string> file_at(const Project& project, const std::string& path) {
  const auto exists = [&](const std::string& file) {
    return project.find(file) != nullptr || project.snapshot()[file];
  };
  // TypeScript imports a source by the name of its output.
  for (const auto& [output, source] : {std::pair{".js", ".ts"},
                                       {".js", ".tsx"},
                                       {".jsx", ".tsx"},
                                       {".mjs", ".mts"},
                                       {".cjs", ".cts"}}) {
    if (!path.ends_with(output)) continue;
    if (std::string file = path.substr(0, path.rfind('.')) + source; exists(file)) return file;
  }
  if (path.find('.', path.rfind('/') + 1) != std::string::npos && exists(path)) return path;
  for (const std::string& stem : {path, join_path(path, "index")}) {
    for (const char* extension :
         {".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".json"}) {
      if (project.find(stem + extension) != nullptr) return stem + extension;
    }
  }
  // Such as a component of a framework, `button.ios.js`, or a directory with a manifest.
  const std::string stem = path.ends_with(".js") ? path.substr(0, path.size() - 3) + ".d" : path;
  const Snapshot& files = project.snapshot();
  for (const char* ending : {".json", ".vue", ".svelte", ".node", ".wasm", ".coffee",
                             "/package.json", "/index.vue", "/index.json"}) {
    if (files[stem + ending]) return "";
  }
  for (const char* platform : {".ios.", ".android.", ".native.", ".web.", ".ts"}) {
    if (files.has_under(stem + platform)) return "";
  }
  return exists(path) ? std::optional{path} : std::nullopt;
}

Resolution resolve(const Project& project, const Source& importer, const Import& import) {
  const std::string specifier = import.module.substr(0, import.module.find_first_of("?!"));
  const bool is_relative = specifier == "." || specifier == ".." || specifier.starts_with("./") ||
                           specifier.starts_with("../");
  const Aliased aliased = is_relative
                              ? Aliased{{join_path(parent_of(importer.path), specifier)}, true}
                              : through_tsconfig(project, importer, specifier);
  std::optional<std::string> file;
  for (const std::string& path : aliased.paths) {
    if (!file) file = file_at(project, path);
  }
  if (!file) {
    const bool is_ours = aliased.must_exist && !aliased.paths.empty() &&
                         !aliased.paths.front().starts_with("..") &&
                         aliased.paths.front().find("node_modules") == std::string::npos;
    return is_ours ? Resolution{.expected = aliased.paths.front(), .is_sure = true} : Resolution{};
  }

  const Source* target = project.find(*file);
  if (target == nullptr || target->language == nullptr || specifier != import.module)
    return {.is_found = true};
  const Facts& facts = *target->facts;
  const bool is_declaration = target->path.ends_with(".d.ts");
  // A script that exports nothing may be given its names by a loader.
  Resolution resolution{
      .targets = {target->index},
      .is_found = true,
      .is_sure = !is_declaration && !(facts.provided.empty() && facts.provided_types.empty())};
  resolution.is_for_types = is_declaration || !import.names.empty();
  for (const std::string& name : import.names) {
    const bool is_type = std::ranges::binary_search(facts.provided_types, name);
    resolution.is_for_types &= is_declaration || (is_type && !facts.provides(name));
    if (!project.offers(*target, name)) resolution.missing_names.push_back(name);
  }
  return resolution;
}

void refine(Facts& facts, std::string_view text) {
  // Flow's types are not JavaScript, and there is no grammar for them.
  if (facts.error_line != 0 && text.substr(0, 1024).find("@flow") != std::string_view::npos)
    facts = skipped_because("Flow");
  // Qt's translation files end in `.ts` too.
  if (text.starts_with("<?xml")) facts = skipped_because("XML");
  facts.is_open |= facts.uses(hash_of_name("exports")) && facts.provided.empty();
}

Language dialect(LanguageName name, std::string_view key, std::vector<std::string_view> extensions,
                 const TSLanguage* (*grammar)()) {
  const bool is_typed = name == LanguageName::typescript;
  Language language{
      .name = name,
      .key = key,
      .extensions = std::move(extensions),
      .grammar = grammar,
      .query = std::string{queries::javascript} + (is_typed ? queries::typescript : ""),
      .gaps =
          {
              // Import attributes in their older spelling, and on exports.
              {R"((from ?['"][^'"\n]{1,300}['"]) (?:assert|with) ?\{[^}\n]{0,200}\})", "$1"},
              {R"(\bimport (?:defer|source) (\*|\w{1,80} from))", "import $1"},
              // A bare ampersand in JSX. Anywhere else, `|` parses where `&` does.
              {"&", "|"},
              {R"(\b(?:await )?using (\w{1,80} ?[=:]))", "const $1"},
          },
      .resolve = resolve,
      .refine = refine,
      .forbids_cycles = true,
      .elides_unused_imports = is_typed};
  if (!is_typed) return language;
  language.gaps.insert(
      language.gaps.end(),
      {
          {R"(\bexport type \*)", "export *"},
          // Variance of type parameters: <in T, out U>.
          {R"(([<,]\s{0,40})(?:in out|in|out) ([A-Z]))", "$1$2"},
          // A generic call signature on the line after a member that has no semicolon.
          {R"(([\w>\])}'"])(\n(?:[ \t]{0,40}(?://|/?\*)[^\n]{0,300}\n|\n){0,40}[ \t]{1,40}<\s{0,40}(?:const )?[A-Z]\w{0,40}(?: extends| =|,|>\()))",
           "$1;$2"},
          // Types from `import()` with arguments, as arguments or as arrays.
          {R"(\bimport\(['"][^'"\n]{1,300}['"]\)(?=\.[A-Z]|>|\.\w{1,80}\[\]))", "Imported"},
          // Type arguments of a tagged template: styled.div<{wide: boolean}>`...`.
          {R"(([\w)])<(\{[^`*]{0,500}?\})>`)", "$1/*$2*/`"},
          // Keywords as the names of members and parameters.
          {R"(\babstract(\??:))", "abstract_$1"},
          {R"(\[(?:symbol|string|number|object): )", "[key: "},
          {R"(\((?:any|string|number|boolean)\) =>)", "(value) =>"},
          {R"(\bstatic accessor )", "static "},
          {R"(\bexport default function ?\()", "export default function unnamed("},
      });
  return language;
}

}  // namespace

Language javascript() {
  return dialect(LanguageName::javascript, "javascript", {".js", ".jsx", ".mjs", ".cjs"},
                 tree_sitter_javascript);
}
Language typescript() {
  return dialect(LanguageName::typescript, "typescript", {".ts", ".mts", ".cts"},
                 tree_sitter_typescript);
}
Language tsx() {
  return dialect(LanguageName::typescript, "tsx", {".tsx"}, tree_sitter_tsx);
}

}  // namespace dibs::analysis
