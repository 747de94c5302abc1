#include "analysis/git/git.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

#include "messages/text.hpp"
#include "persistence/descriptor.hpp"
#include "rules/sorted_set.hpp"

namespace dibs::analysis {
namespace {

/// Input and complaints go through memory, so that only the output needs a reader.
Descriptor memory_file(std::string_view content) {
  Descriptor file{checked(::memfd_create("git", MFD_CLOEXEC), "cannot run git")};
  write_all(file.get(), content);
  ::lseek(file.get(), 0, SEEK_SET);
  return file;
}

std::vector<std::string> environment_for_git(bool keeps_git_variables) {
  std::vector<std::string> variables{"GIT_OPTIONAL_LOCKS=0",  "GIT_NO_LAZY_FETCH=1",
                                     "GIT_TERMINAL_PROMPT=0", "GIT_LITERAL_PATHSPECS=0",
                                     "GIT_GLOB_PATHSPECS=0",  "GIT_ICASE_PATHSPECS=0"};
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view text = *variable;
    if (keeps_git_variables ||
        std::ranges::count(hook_variables, text.substr(0, text.find('='))) == 0) {
      variables.emplace_back(text);
    }
  }
  return variables;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

pid_t spawn(std::vector<std::string> words, std::vector<std::string> variables,
            const std::array<int, 3>& standard_files) {
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  for (int target = 0; const int file : standard_files)
    ::posix_spawn_file_actions_adddup2(&actions, file, target++);
  ::posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  pid_t child = 0;
  const int error = ::posix_spawnp(&child, "git", &actions, &attributes, pointers_to(words).data(),
                                   pointers_to(variables).data());
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw GitError(std::string{"cannot run git: "} + std::strerror(error));
  return child;
}

}  // namespace

std::string run_git(const std::filesystem::path& directory, const GitCall& call) {
  std::vector<std::string> words{"git",
                                 "-C",
                                 directory,
                                 "-c",
                                 "core.fsmonitor=false",
                                 "-c",
                                 "core.trustctime=true",
                                 "-c",
                                 "core.checkstat=default",
                                 "-c",
                                 "core.safecrlf=false"};
  words.insert(words.end(), call.arguments.begin(), call.arguments.end());
  const Descriptor input = memory_file(call.input);
  const Descriptor complaints = memory_file({});
  std::array<int, 2> ends{};
  checked(::pipe2(ends.data(), O_CLOEXEC), "cannot run git");
  const Descriptor output{ends[0]};
  const pid_t child = spawn(std::move(words), environment_for_git(call.keeps_git_variables),
                            {input.get(), Descriptor{ends[1]}.get(), complaints.get()});

  std::string printed = read_to_end(output.get());
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (WIFEXITED(status) && WEXITSTATUS(status) <= call.highest_good_status) return printed;
  ::lseek(complaints.get(), 0, SEEK_SET);
  throw GitError("git " + call.arguments.front() +
                 " failed: " + printable(shorten(trim(read_to_end(complaints.get())), 500)));
}

std::vector<std::string> list_from_git(const std::filesystem::path& directory,
                                       const GitCall& call) {
  const std::string printed = run_git(directory, call);
  std::vector<std::string> fields;
  for (std::string_view rest = printed; !rest.empty();) fields.emplace_back(take_field(rest, '\0'));
  return fields;
}

HashSet<std::string> ignored_among(const std::filesystem::path& top,
                                   const std::vector<std::string>& paths) {
  HashSet<std::string> ignored;
  std::string asked;
  for (const std::string& path : paths) asked.append("./").append(path).push_back('\0');
  if (asked.empty()) return ignored;
  // It gives up at a path inside a submodule or beyond a symlink, having printed what came before.
  GitCall check{{"check-ignore", "-z", "--stdin", "--no-index"}, asked, 128};
  // Reading the index is most of the cost, and only tells which of the matching files are tracked.
  if (run_git(top, check).empty()) return ignored;
  check.arguments.pop_back();
  for (const std::string& path : list_from_git(top, check)) ignored.insert(path.substr(2));
  return ignored;
}

std::vector<std::string> pathspecs_for(const std::vector<std::string>& paths) {
  // git tries each on every file.
  constexpr std::size_t most_worth_giving = 100;
  std::vector<std::string> specs;
  for (const std::string& path : paths) {
    const auto wildcard = path.find_first_of("*?{");
    const std::string plain =
        wildcard == std::string::npos ? path : path.substr(0, path.rfind('/', wildcard) + 1);
    if (plain.empty()) return {};
    specs.push_back(":(literal)" + plain);
  }
  make_set(specs);
  if (specs.size() > most_worth_giving) return {};
  specs.insert(specs.begin(), "--");
  return specs;
}

std::optional<std::string> merge_texts(const std::filesystem::path& directory,
                                       std::string_view text, std::string_view from,
                                       std::string_view to) {
  GitCall merge{{"merge-file", "--stdout", "--quiet"}};
  const std::array files{memory_file(text), memory_file(from), memory_file(to)};
  for (const Descriptor& file : files)
    merge.arguments.push_back("/proc/" + std::to_string(::getpid()) + "/fd/" +
                              std::to_string(file.get()));
  try {
    return run_git(directory, merge);
  } catch (const GitError&) {
    // The edits conflict, or the file is binary.
    return std::nullopt;
  }
}

}  // namespace dibs::analysis
