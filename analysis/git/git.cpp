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

namespace dibs::analysis {
namespace {

/// Input and complaints go through memory, so that only the output needs a reader.
Descriptor memory_file(std::string_view content) {
  Descriptor file{checked(::memfd_create("git", MFD_CLOEXEC), "cannot run git")};
  write_all(file.get(), content);
  ::lseek(file.get(), 0, SEEK_SET);
  return file;
}

std::vector<std::string> environment_for_git() {
  // A git hook that calls us has these set for its own worktree.
  constexpr std::array<std::string_view, 5> inherited_by_mistake{
      "GIT_DIR=", "GIT_WORK_TREE=", "GIT_INDEX_FILE=", "GIT_COMMON_DIR=", "GIT_PREFIX="};
  std::vector<std::string> variables{"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1",
                                     "GIT_TERMINAL_PROMPT=0"};
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view text = *variable;
    if (std::ranges::none_of(inherited_by_mistake,
                             [&](std::string_view name) { return text.starts_with(name); })) {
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

pid_t spawn(std::vector<std::string> words, const std::array<int, 3>& standard_files) {
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  for (int target = 0; const int file : standard_files)
    ::posix_spawn_file_actions_adddup2(&actions, file, target++);
  ::posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  std::vector<std::string> variables = environment_for_git();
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
  const pid_t child =
      spawn(std::move(words), {input.get(), Descriptor{ends[1]}.get(), complaints.get()});

  std::string printed = read_to_end(output.get());
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (WIFEXITED(status) && WEXITSTATUS(status) <= call.highest_good_status) return printed;
  ::lseek(complaints.get(), 0, SEEK_SET);
  throw GitError("git " + call.arguments.front() +
                 " failed: " + printable(shorten(trim(read_to_end(complaints.get())), 500)));
}

std::string_view take_field(std::string_view& text, char separator) {
  const std::string_view field = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), field.size() + 1));
  return field;
}

}  // namespace dibs::analysis
