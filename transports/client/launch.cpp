#include "transports/client/launch.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <thread>

#include <fmt/format.h>
#include <sys/socket.h>
#include "messages/text.hpp"
#include "transports/client/remote_settings.hpp"
#include "transports/frames.hpp"
#include "transports/version.hpp"

namespace dibs::client {
namespace {

using namespace std::chrono_literals;

/// Starts a program that goes on in the background, and returns once it is ready. Until then its
/// standard error is a pipe to us, which carries the cause if it cannot start.
void start(std::array<std::string, 4> words, const Descriptor& input = Descriptor{}) {
  std::array<int, 2> ends{};
  checked(::pipe2(ends.data(), O_CLOEXEC), "cannot make a pipe");
  const Descriptor complaints{ends[0]};
  Descriptor server_end{ends[1]};

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, server_end.get(), STDERR_FILENO);
  input ? ::posix_spawn_file_actions_adddup2(&actions, input.get(), STDIN_FILENO)
        : ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  ::posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  ::posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);

  const std::array<char*, 5> arguments{words[0].data(), words[1].data(), words[2].data(),
                                       words[3].data()};
  pid_t child = 0;
  errno = ::posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  const int result = -errno;
  ::posix_spawn_file_actions_destroy(&actions);
  checked(result, "cannot start " + words[0]);

  server_end = Descriptor{};
  const std::string cause = read_to_end(complaints.get());
  ::waitpid(child, nullptr, 0);
  if (!cause.empty()) throw std::runtime_error(std::string{trim(cause)});
}

/// Returns once the new server listens, or has found that another holds the store.
void launch(const analysis::Location& location) {
  start({server_program(), "background", location.worktree, location.store});
}

Descriptor connect_by_relay(const analysis::Location& location) {
  std::array<int, 2> ends{};
  checked(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()),
          "cannot make a socket");
  Descriptor own{ends[0]};
  start({server_program().replace_filename("dibs-remote"), "relay", location.store},
        Descriptor{ends[1]});
  return own;
}

/// Says whether the server that is listening is the one to use.
bool settle_versions(const analysis::Location& location, bool takes_newer) {
  const std::string serving = serving_version(location.store);
  if (serving == version) return true;
  const std::string both =
      fmt::format("this is dibs {}, and dibs {} serves this repository", version, serving);
  if (is_older(version, serving)) {
    if (!takes_newer) throw std::runtime_error(both + ". Use the newer one.");
    fmt::print(stderr, "dibs: {}.\n", both);
    return true;
  }
  try {
    launch(location);
  } catch (const std::exception& error) {
    fmt::print(stderr, "dibs: {}: {}\n", both, printable(error.what()));
  }
  return false;
}

}  // namespace

std::filesystem::path server_program() {
  // The link still names the right directory after an upgrade has replaced this program.
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename("dibs-server");
}

Descriptor connect_or_launch(const analysis::Location& location, bool takes_newer) {
  if (remote_server(location.store)) return connect_by_relay(location);
  const auto give_up = std::chrono::steady_clock::now() + 30s;
  for (int attempt = 0; std::chrono::steady_clock::now() < give_up; ++attempt) {
    if (Descriptor socket = frames::connect(location.store)) {
      // What is under way when an upgrade comes carries on.
      static bool was_served = false;
      if (std::exchange(was_served, true) || settle_versions(location, takes_newer)) return socket;
      continue;
    }
    // Whoever holds the store is on its way up, or down; in the second case it is our turn next.
    attempt % 50 == 0 ? launch(location) : std::this_thread::sleep_for(2ms);
  }
  throw std::runtime_error("the server that holds " + location.store.string() + " does not answer");
}

bool stop_server(const std::filesystem::path& store) {
  const Descriptor socket = frames::connect(store);
  if (!socket) return false;
  frames::send(socket, frames::Kind::stop);
  read_to_end(socket.get());
  return true;
}

}  // namespace dibs::client
