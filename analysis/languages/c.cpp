#include <tree_sitter/api.h>

#include "analysis/languages/queries.hpp"
#include "analysis/project/project.hpp"
#include "messages/text.hpp"

extern "C" const TSLanguage* tree_sitter_c();
extern "C" const TSLanguage* tree_sitter_cpp();

namespace dibs::analysis {
namespace {

std::string group_of(std::string_view path) {
  return "c:" + std::string{file_name(path)};
}

/// The build's include paths are unknown, so a header is found by the end of its path, and one that
/// is not found may be the system's.
Resolution resolve(const Project& project, const Source& importer, const Import& import) {
  const bool is_angled = import.module.starts_with('<');
  const std::string header =
      is_angled ? import.module.substr(1, import.module.size() - 2) : import.module;
  if (const std::string beside = join_path(parent_of(importer.path), header);
      !is_angled && project.snapshot()[beside]) {
    const Source* source = project.find(beside);
    return {
        .targets = source == nullptr ? std::vector<std::uint32_t>{} : std::vector{source->index},
        .is_found = true};
  }
  // <time.h> is not some `time.h` of ours, unless that is in an include directory.
  const std::string ending =
      (is_angled && header.find('/') == std::string::npos ? "/include/" : "/") + header;
  Resolution resolution;
  for (const Source* candidate : project.group(group_of(header))) {
    if (('/' + candidate->path).ends_with(ending)) resolution.targets.push_back(candidate->index);
  }
  resolution.is_found = !resolution.targets.empty();
  return resolution;
}

/// Macros and `#if` make valid code look wrong, so no syntax error is reported.
Language dialect(LanguageName name, std::vector<std::string_view> extensions,
                 const TSLanguage* (*grammar)(), std::string query) {
  return {.name = name,
          .key = name_of(name),
          .extensions = std::move(extensions),
          .grammar = grammar,
          .query = std::move(query),
          .resolve = resolve,
          .group = [](const Source& source) { return group_of(source.path); },
          .reports_syntax_errors = false};
}

}  // namespace

Language c() {
  return dialect(LanguageName::c, {".c"}, tree_sitter_c, queries::c);
}

Language cpp() {
  return dialect(LanguageName::cpp, {".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".ipp"},
                 tree_sitter_cpp, std::string{queries::c} + queries::cpp);
}

}  // namespace dibs::analysis
