#include "analysis/languages/tsconfig.hpp"

#include <boost/json.hpp>

namespace dibs::analysis {
namespace {

namespace json = boost::json;

constexpr int most_extensions = 8;

struct Aliases {
  std::optional<std::string> base;
  /// Where `paths` count from when there is no base.
  std::string directory;
  json::object paths;
};

void read_config(const Project& project, const std::string& path, int extensions_left,
                 Aliases& aliases) {
  const Source* file = project.find(path);
  if (file == nullptr) file = project.find(path + ".json");
  if (file == nullptr || extensions_left == 0) return;
  json::parse_options lenient;
  lenient.allow_comments = lenient.allow_trailing_commas = true;
  json::error_code error;
  const json::value config = json::parse(file->facts->text, error, {}, lenient);
  const auto at = [&](std::string_view pointer) { return config.find_pointer(pointer, error); };
  const std::string directory = parent_of(file->path);

  // A solution file leaves its options to the projects that it refers to.
  for (const char* pointer : {"/references/0/path", "/extends", "/extends/0", "/extends/1"}) {
    if (const auto* other = at(pointer); other != nullptr && other->is_string()) {
      read_config(project, join_path(directory, other->get_string()), extensions_left - 1, aliases);
    }
  }
  if (const auto* base = at("/compilerOptions/baseUrl"); base != nullptr && base->is_string()) {
    aliases.base = join_path(directory, base->get_string());
  }
  if (const auto* paths = at("/compilerOptions/paths"); paths != nullptr && paths->is_object()) {
    aliases.paths = paths->get_object();
    aliases.directory = directory;
  }
}

const Aliases& aliases_for(const Project& project, const std::string& directory) {
  return project.memo<Aliases>("tsconfig:" + directory, [&] {
    for (const char* name : {"tsconfig.json", "jsconfig.json"}) {
      if (project.find(join_path(directory, name)) == nullptr) continue;
      Aliases aliases;
      read_config(project, join_path(directory, name), most_extensions, aliases);
      return aliases;
    }
    return directory.empty() ? Aliases{} : aliases_for(project, parent_of(directory));
  });
}

}  // namespace

Aliased through_tsconfig(const Project& project, const Source& importer,
                         const std::string& specifier) {
  const Aliases& aliases = aliases_for(project, parent_of(importer.path));
  Aliased best;
  std::size_t longest = 0;
  for (const auto& alias : aliases.paths) {
    const std::string_view pattern = alias.key();
    const std::size_t star = std::min(pattern.find('*'), pattern.size());
    const std::string_view suffix = pattern.substr(std::min(star + 1, pattern.size()));
    const bool fits = star == pattern.size() ? specifier == pattern
                                             : specifier.size() + 1 >= pattern.size() &&
                                                   specifier.starts_with(pattern.substr(0, star)) &&
                                                   specifier.ends_with(suffix);
    if (!fits || star < longest || !alias.value().is_array()) continue;
    longest = star;
    // With a short prefix, such as "*" or "@*", it may as well name a package.
    best = {{}, star == pattern.size() || pattern.substr(0, star).ends_with('/')};
    for (const json::value& target : alias.value().get_array()) {
      std::string path = target.is_string() ? std::string{target.get_string()} : "";
      if (const auto hole = path.find('*'); hole != std::string::npos) {
        path.replace(hole, 1, specifier.substr(star, specifier.size() - star - suffix.size()));
      }
      best.paths.push_back(join_path(aliases.base.value_or(aliases.directory), path));
    }
  }
  if (aliases.base) best.paths.push_back(join_path(*aliases.base, specifier));
  return best;
}

}  // namespace dibs::analysis
