#include "transports/cli/child.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstring>

#include "messages/text.hpp"
#include "persistence/descriptor.hpp"
#include "transports/client/launch.hpp"

namespace dibs::cli {
namespace {

constexpr int by_signal = 128;
constexpr int not_runnable = 126;
constexpr int not_found = 127;

std::atomic<int> noted_signal = 0;
std::atomic<pid_t> running_child = 0;

void note(int signal, siginfo_t* origin, void* /*context*/) {
  noted_signal = signal;
  // What a terminal sends has reached the child already.
  if (const pid_t child = running_child; child > 0 && origin->si_code != SI_KERNEL)
    ::kill(child, signal);
}

int execute(std::vector<std::string>& command) {
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  return ::execvp(arguments[0], arguments.data());
}

[[noreturn]] void become(std::vector<std::string>& command) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGPIPE, SIG_DFL);
  execute(command);
  const int cause = errno;
  fmt::print(stderr, "dibs: cannot run {}: {}\n", printable(command[0]), std::strerror(cause));
  ::_exit(cause == ENOENT ? not_found : not_runnable);
}

}  // namespace

void defer_signals() {
  struct sigaction noting {};
  noting.sa_sigaction = note;
  noting.sa_flags = SA_SIGINFO | SA_RESTART;
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
    // One that `nohup` or a shell's `&` has set aside stays so.
    struct sigaction given {};
    ::sigaction(signal, nullptr, &given);
    if (given.sa_handler != SIG_IGN) ::sigaction(signal, &noting, nullptr);
  }
}

int interruption() {
  return noted_signal == 0 ? 0 : by_signal + noted_signal;
}

int run_child(std::vector<std::string> command, std::chrono::milliseconds interval,
              const std::function<void()>& meanwhile) {
  const pid_t child = checked(::fork(), "cannot start a process");
  if (child == 0) become(command);
  running_child = child;
  if (noted_signal != 0) ::kill(child, noted_signal);

  const Descriptor ending{
      checked(static_cast<int>(::syscall(SYS_pidfd_open, child, 0)), "cannot watch a process")};
  for (pollfd ended{ending.get(), POLLIN};
       ::poll(&ended, 1, static_cast<int>(interval.count())) <= 0;)
    meanwhile();
  running_child = 0;
  int status = 0;
  checked(::waitpid(child, &status, 0), "cannot wait for a process");
  return WIFSIGNALED(status) ? by_signal + WTERMSIG(status) : WEXITSTATUS(status);
}

int become_helper(const char* name, std::vector<std::string> words) {
  words.insert(words.begin(), client::server_program().replace_filename(name));
  const std::string failure = "cannot start " + words.front();
  return checked(execute(words), failure);
}

}  // namespace dibs::cli
