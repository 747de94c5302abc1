#pragma once

#include <boost/describe/class.hpp>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

/// What one source file says, whatever its path. It is cached by content, so a change to these
/// structs, or to how they are filled, must raise `facts_version`.
namespace dibs::analysis {

inline constexpr int facts_version = 2;

struct Import {
  /// As written, without quotes.
  std::string module;
  std::vector<std::string> names;
  /// What the importer calls the module, where the language lets it choose.
  std::string alias;
  std::uint32_t line = 0;
  /// It is not for types alone, nor inside a function.
  bool is_at_load_time = true;
  /// The importer expects that it may fail.
  bool is_optional = false;
  /// It takes in every name of the module, and offers them as its own.
  bool is_wildcard = false;
  /// It declares the module as part of the importer.
  bool is_child = false;
  /// It is inside a namespace or an inline module.
  bool is_nested = false;
};
BOOST_DESCRIBE_STRUCT(Import, (),
                      (module, names, alias, line, is_at_load_time, is_optional, is_wildcard,
                       is_child, is_nested))

/// `qualifier.member`, where the qualifier can only be an import.
struct QualifiedName {
  std::string qualifier;
  std::string member;
  std::uint32_t line = 0;
};
BOOST_DESCRIBE_STRUCT(QualifiedName, (), (qualifier, member, line))

/// A function or a class.
struct Definition {
  /// With those that enclose it: `Button.render`.
  std::string name;
  std::uint32_t line = 0;
  /// Of its text.
  std::uint64_t digest = 0;
  /// Something other than a call by name may use it: a framework, a base class, a test runner.
  bool is_hook = false;
  bool is_test = false;
  /// Lines that hold code.
  std::uint32_t lines = 0;
  /// Of a function's tokens, names and constants aside. Zero for a class or a tiny function.
  std::uint64_t shape = 0;
  /// The same for each run of four statements of a long function.
  std::vector<std::uint64_t> blocks;
  int complexity = 0;
  int coupling = 0;
  int cohesion = 0;

  [[nodiscard]] std::string_view bare_name() const {
    return std::string_view{name}.substr(name.rfind('.') + 1);
  }
};
BOOST_DESCRIBE_STRUCT(Definition, (),
                      (name, line, digest, is_hook, is_test, lines, shape, blocks, complexity,
                       coupling, cohesion))

std::uint32_t hash_of_name(std::string_view name);

struct Facts {
  /// Why the file was not parsed; empty if it was.
  std::string skipped;
  /// Of the first syntax error; zero if there is none.
  std::uint32_t error_line = 0;
  /// It offers names that cannot be listed.
  bool is_open = false;
  /// It may offer more names than it spells out.
  bool may_generate_names = false;
  std::string package;
  /// The names that others can import, sorted, and those of them that are only types.
  std::vector<std::string> provided;
  std::vector<std::string> provided_types;
  std::vector<Import> imports;
  std::vector<QualifiedName> qualified_names;
  std::vector<Definition> definitions;
  /// `hash_of_name` of each identifier that it uses, sorted.
  std::vector<std::uint32_t> used_names;
  /// The whole of a configuration file.
  std::string text;

  [[nodiscard]] bool provides(std::string_view name) const {
    return std::binary_search(provided.begin(), provided.end(), name);
  }
  [[nodiscard]] bool uses(std::uint32_t name) const {
    return std::ranges::binary_search(used_names, name);
  }
};
BOOST_DESCRIBE_STRUCT(Facts, (),
                      (skipped, error_line, is_open, may_generate_names, package, provided,
                       provided_types, imports, qualified_names, definitions, used_names, text))

using FactsRef = std::shared_ptr<const Facts>;

inline Facts skipped_because(std::string reason) {
  return {.skipped = std::move(reason), .is_open = true};
}

}  // namespace dibs::analysis
