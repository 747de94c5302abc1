#include "analysis/qualify.hpp"

#include "analysis/facts/extract.hpp"
#include "messages/limits.hpp"
#include "messages/text.hpp"
#include "persistence/files.hpp"
#include "rules/hash_map.hpp"
#include "rules/paths/footprint.hpp"

namespace dibs::analysis {
namespace {

bool is_bare(std::string_view section) {
  return section.find_first_of(".:#-") == std::string_view::npos;
}

bool needs_qualifying(const FileEntry& entry) {
  return std::ranges::any_of(entry.target_sections, is_bare) &&
         language_of(entry.file_path) != nullptr;
}

/// The full names of a file's definitions, by their folded bare names.
StringMap<std::vector<std::string>> names_in(const std::filesystem::path& worktree,
                                             const std::string& path) {
  StringMap<std::vector<std::string>> names;
  auto text = read_regular_file(worktree / path, limits::parsed_bytes);
  if (!text) return names;
  for (const Definition& definition :
       extract_facts(*language_of(path), std::move(*text)).definitions) {
    auto& full_names = names[fold(definition.bare_name())];
    if (std::ranges::count(full_names, definition.name) == 0) full_names.push_back(definition.name);
  }
  return names;
}

}  // namespace

bool has_bare_sections(const Files& files) {
  return std::ranges::any_of(files, needs_qualifying);
}

void qualify_sections(Files& files, const std::filesystem::path& worktree) {
  StringMap<StringMap<std::vector<std::string>>> by_file;
  for (FileEntry& entry : files) {
    if (!needs_qualifying(entry)) continue;
    if (!by_file.contains(entry.file_path))
      by_file[entry.file_path] = names_in(worktree, entry.file_path);
    std::vector<std::string> qualified;
    for (const std::string& section : entry.target_sections) {
      const std::string folded = fold(trim(section));
      const auto* full_names =
          find_in(by_file[entry.file_path], std::string_view{folded}.substr(0, folded.find('(')));
      if (full_names == nullptr || (full_names->size() == 1 && is_bare(full_names->front()))) {
        qualified.push_back(section);
      } else {
        qualified.insert(qualified.end(), full_names->begin(), full_names->end());
      }
    }
    if (qualified.size() <= limits::sections) entry.target_sections = std::move(qualified);
  }
  rules::drop_repeats(files);
}

}  // namespace dibs::analysis
