#include "transports/hooks/commits.hpp"

#include <boost/algorithm/string.hpp>

#include "analysis/git/git.hpp"
#include "analysis/repository.hpp"
#include "messages/text.hpp"
#include "persistence/files.hpp"
#include "rules/sorted_set.hpp"

namespace dibs::hooks {

namespace fs = std::filesystem;

std::vector<std::string> committed_files(const fs::path& top) {
  const auto changed = [&](const std::string& what) {
    auto paths = analysis::list_from_git(top, {.arguments = {"diff", "--name-only", "--no-renames",
                                                             "--no-relative", "-z", what, "--"},
                                               .highest_good_status = what == "--cached" ? 0 : 128,
                                               .keeps_git_variables = true});
    make_set(paths);
    return paths;
  };
  std::vector<std::string> paths = changed("--cached");
  const fs::path git = analysis::git_directory(top).value_or(top);
  std::string heads = read_file(git / "MERGE_HEAD").value_or("");
  // A squash has no MERGE_HEAD, and lists its commits from the newest.
  const std::string squash = read_file(git / "SQUASH_MSG").value_or("");
  constexpr std::string_view label = "\ncommit ";
  if (const auto at = squash.find(label); at != std::string::npos)
    heads += squash.substr(at + label.size(), 40);
  for (std::string_view rest = heads; !rest.empty();) {
    const std::vector<std::string> merged =
        changed("HEAD..." + std::string{analysis::take_field(rest, '\n')});
    std::erase_if(
        paths, [&](const std::string& path) { return std::ranges::binary_search(merged, path); });
  }
  std::ranges::transform(paths, paths.begin(), as_utf8);
  return paths;
}

std::vector<std::string> files_to_be_committed(std::string_view command, const fs::path& top,
                                               const fs::path& directory) {
  std::vector<std::string> words;
  boost::algorithm::split(words, command, boost::algorithm::is_any_of(" \t\n;&|()"),
                          boost::algorithm::token_compress_on);
  if (std::find(std::ranges::find(words, "git"), words.end(), "commit") == words.end()) return {};

  const auto is_sweeping = [](const std::string& word) {
    const bool is_short_flags = word.starts_with('-') && !word.starts_with("--");
    return word == "--all" || word == "--update" || word == "*" ||
           (is_short_flags && word.find_first_of("aAu") != std::string::npos);
  };
  const bool takes_all = std::ranges::any_of(words, is_sweeping);
  std::vector<std::string> paths = committed_files(top);
  for (const std::string& path : analysis::list_from_git(
           top, {{"ls-files", "--modified", "--others", "--exclude-standard", "-z"}})) {
    const auto names_it = [&](const std::string& word) {
      const fs::path below = (top / path).lexically_relative((directory / word).lexically_normal());
      return !word.empty() && !below.empty() && *below.begin() != "..";
    };
    if (takes_all || std::ranges::any_of(words, names_it)) paths.push_back(as_utf8(path));
  }
  return paths;
}

}  // namespace dibs::hooks
