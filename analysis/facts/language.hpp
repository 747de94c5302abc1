#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "analysis/facts/facts.hpp"
#include "messages/changes/replies.hpp"

struct TSLanguage;

namespace dibs::analysis {

class Project;
struct Source;

/// Where an import leads.
struct Resolution {
  /// Positions in the project. Empty for something outside the repository, or missing.
  std::vector<std::uint32_t> targets;
  /// It leads to something in the repository, a source file or not.
  bool is_found = false;
  /// If it should, and does not: a path that it could have had.
  std::string expected;
  std::vector<std::string> missing_names;
  /// What is missing cannot be generated or come from elsewhere. Otherwise it blocks only if the
  /// change has removed it.
  bool is_sure = false;
  /// It loads nothing, since it names only types.
  bool is_for_types = false;
};

/// Valid code that the grammar rejects, and how to respell it, on the same lines, as code it
/// accepts.
struct GrammarGap {
  const char* pattern;
  const char* replacement;
};

/// All that is particular to one grammar. Its query's captures are described in extract.cpp.
struct Language {
  LanguageName name{};
  /// Tells its facts from those of other grammars for the same text.
  std::string_view key;
  std::vector<std::string_view> extensions;
  const TSLanguage* (*grammar)() = nullptr;
  std::string query;
  std::vector<GrammarGap> gaps;

  Resolution (*resolve)(const Project&, const Source&, const Import&) = nullptr;
  /// The name under which `Project::group` finds the file, if any.
  std::string (*group)(const Source&) = nullptr;
  /// Finishes what the query cannot express.
  void (*refine)(Facts&, std::string_view text) = nullptr;

  bool reports_syntax_errors = true;
  bool has_significant_indentation = false;
  /// Modules that import each other as they load can fail.
  bool forbids_cycles = false;
  /// An import whose names are never used as values loads nothing.
  bool elides_unused_imports = false;
  bool reads_qualified_names = false;
};

Language python();
Language javascript();
Language typescript();
Language tsx();
Language go();
Language rust();
Language java();
Language c();
Language cpp();

std::span<const Language> all_languages();

/// Null for a file that dibs does not parse.
const Language* language_of(std::string_view path);

/// Whether resolving imports needs this file's text: `go.mod`, `Cargo.toml`, `tsconfig.json` and
/// the like.
bool is_configuration(std::string_view path);

/// By the conventions of all eight languages.
bool is_test(std::string_view path);

}  // namespace dibs::analysis
