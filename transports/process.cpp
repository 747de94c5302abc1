#include "transports/process.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <cstdlib>

#include "analysis/git/git.hpp"
#include "messages/text.hpp"
#include "persistence/descriptor.hpp"

namespace dibs {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return std::string{trim(value == nullptr ? "" : value)};
}

void prepare_process() {
  ::umask(0077);
  std::signal(SIGPIPE, SIG_IGN);
  // It must not keep a worktree busy, nor be bound to the one whose git hook started it.
  checked(::chdir("/"), "cannot change directory");
  for (const char* name : analysis::hook_variables) ::unsetenv(name);
  if (rlimit files{}; ::getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    ::setrlimit(RLIMIT_NOFILE, &files);
  }
}

void leave_starter() {
  if (checked(::fork(), "cannot fork") > 0) ::_exit(0);
  ::setsid();
}

}  // namespace dibs
