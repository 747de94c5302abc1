#include "bench/matrix/inputs.hpp"

#include <fmt/format.h>

#include <fstream>

namespace dibs::bench {

namespace fs = std::filesystem;
namespace json = boost::json;

Paths::Paths(const Scratch& scratch) {
  const Tree tree = plant_django(scratch, 1);
  top = tree.top;
  for (const fs::path& source : tree.sources) {
    if (source.extension() == ".py") quiet.push_back(source.lexically_relative(top));
  }
  // Claims need only their names, and changes are not to parse them.
  std::ofstream{top / ".git/info/exclude"} << "/include/\n";
  for (const auto& header : fs::recursive_directory_iterator{"/usr/include/boost"}) {
    if (!header.is_regular_file()) continue;
    const fs::path file = top / busy.emplace_back(header.path().lexically_relative("/usr"));
    fs::create_directories(file.parent_path());
    std::ofstream{file}.flush();
  }
  for (auto* tree_paths : {&busy, &quiet}) {
    std::ranges::sort(*tree_paths);
    std::ranges::shuffle(*tree_paths, std::mt19937{1});
  }
}

const std::string& Inputs::pick(const std::vector<std::string>& tree) {
  return tree[static_cast<std::size_t>(std::pow(share(), 2) * static_cast<double>(tree.size()))];
}

std::string Inputs::pattern_around(const fs::path& file) {
  const fs::path directory = file.parent_path();
  const std::string like_it = '*' + file.extension().native();
  const std::array patterns{directory / "**", directory / like_it, directory / "**" / like_it,
                            *file.begin() / "**" / file.filename()};
  return patterns[below(patterns.size())];
}

json::array Inputs::files(const std::vector<std::string>& tree) {
  json::array entries = files(tree, static_cast<std::size_t>(1 / std::max(share(), 0.001)));
  if (below(10) == 0) entries[0].at("filePath") = pattern_around(pick(tree));
  return entries;
}

json::array Inputs::files(const std::vector<std::string>& tree, std::size_t count) {
  json::array entries;
  while (entries.size() < count)
    entries.emplace_back(json::object{}).as_object()["filePath"] = pick(tree);
  return entries;
}

json::object Inputs::claim(json::array files, std::string_view agent) {
  return {{"files", std::move(files)},
          {"description", "Rework the error handling, and test it"},
          {"claimedBy", agent},
          {"autoExpire", true},
          {"maxAutoExpireMinutes", 30 + below(90)}};
}

json::object Inputs::task(std::size_t earlier) {
  json::array dependencies;
  for (std::size_t count = earlier == 0 ? 0 : below(3); count > 0; --count)
    dependencies.emplace_back(fmt::format("t{}", below(earlier)));
  const std::string& file = pick(paths.quiet);
  return {{"name", "Tidy " + file},
          {"dependencies", std::move(dependencies)},
          {"files", files(paths.quiet, 1 + below(3))}};
}

}  // namespace dibs::bench
