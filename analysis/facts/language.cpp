#include "analysis/facts/language.hpp"

#include "messages/text.hpp"
#include "rules/hash_map.hpp"
#include "rules/paths/pattern.hpp"

namespace dibs::analysis {

std::span<const Language> all_languages() {
  static const std::array languages{python(), javascript(), typescript(), tsx(), go(),
                                    rust(),   java(),       c(),          cpp()};
  return languages;
}

const Language* language_of(std::string_view path) {
  static const auto by_extension = [] {
    StringMap<const Language*> table;
    for (const Language& language : all_languages()) {
      for (const std::string_view extension : language.extensions)
        table.emplace(extension, &language);
    }
    return table;
  }();
  const auto* language = find_in(by_extension, path.substr(std::min(path.rfind('.'), path.size())));
  return language == nullptr ? nullptr : *language;
}

bool is_configuration(std::string_view path) {
  const std::string_view name = file_name(path);
  return name == "go.mod" || name == "Cargo.toml" ||
         (name.ends_with(".json") &&
          (name.starts_with("tsconfig") || name.starts_with("jsconfig")));
}

bool is_test(std::string_view path) {
  static const HashSet<std::string_view> directories{
      "test",     "tests",    "__tests__", "spec",         "e2e",
      "testdata", "fixtures", "testing",   "__fixtures__", "__mocks__"};
  const std::string_view name = file_name(path);
  const std::string_view stem = name.substr(0, name.rfind('.'));
  for (const std::string_view segment :
       rules::split_segments(path.substr(0, path.size() - name.size()))) {
    if (directories.contains(segment) || segment.ends_with("-tests") || segment.ends_with("_tests"))
      return true;
  }
  for (const std::string_view ending :
       {"_test", "_tests", "_unittest", ".test", ".test-d", ".spec", "Test", "Tests"}) {
    if (stem.ends_with(ending)) return true;
  }
  return stem.starts_with("test_") || stem == "tests" || stem == "test" || stem == "conftest";
}

}  // namespace dibs::analysis
