#include "transports/hooks/commits.hpp"

#include <fnmatch.h>
#include <boost/tokenizer.hpp>
#include "analysis/git/git.hpp"
#include "analysis/git/repository.hpp"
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
        changed("HEAD..." + std::string{take_field(rest, '\n')});
    std::erase_if(
        paths, [&](const std::string& path) { return std::ranges::binary_search(merged, path); });
  }
  std::ranges::transform(paths, paths.begin(), as_utf8);
  return paths;
}

std::vector<std::string> files_to_be_committed(std::string_view command, const fs::path& top,
                                               const fs::path& directory) {
  const std::string text{command};
  const boost::tokenizer<boost::escaped_list_separator<char>> tokens{text,
                                                                     {"", " \t\n;&|()", "\"'"}};
  std::vector<std::string> words(tokens.begin(), tokens.end());
  std::erase(words, "");
  if (std::find(std::ranges::find(words, "git"), words.end(), "commit") == words.end()) return {};

  fs::path here = directory;
  std::vector<std::string> patterns;
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string& word = words[i];
    const std::string& before = words[i - 1];
    const auto has_flag = [](const std::string& flags, const char* letters) {
      return flags.starts_with('-') && !flags.starts_with("--") &&
             flags.find_first_of(letters) != std::string::npos;
    };
    if (before == "cd" || before == "-C") {
      here /= word;
    } else if (has_flag(before, "mF") || before == "--message") {
      continue;
    } else if (word == "--all" || word == "--update" || has_flag(word, "aAu")) {
      patterns.emplace_back("*");
    } else {
      patterns.push_back((here / word / "").lexically_normal().parent_path());
    }
  }

  analysis::GitCall listing{{"ls-files", "--modified", "--exclude-standard", "-z"}};
  if (std::ranges::count(words, "add") > 0) listing.arguments.emplace_back("--others");
  std::vector<std::string> paths = committed_files(top);
  for (const std::string& path : analysis::list_from_git(top, listing)) {
    const auto names_it = [&](const std::string& pattern) {
      return ::fnmatch(pattern.c_str(), (top / path).c_str(), FNM_LEADING_DIR) == 0;
    };
    if (std::ranges::any_of(patterns, names_it)) paths.push_back(as_utf8(path));
  }
  return paths;
}

}  // namespace dibs::hooks
