// dibs-setup: the commands that parse other programs' settings, with libraries that `dibs` itself
// must not spend time loading. It is started as
//   dibs-setup init|uninstall|doctor WORKTREE STORE ""|dry-run [CLIENT]...

#include <fmt/format.h>

#include <algorithm>
#include "messages/text.hpp"
#include "transports/setup/doctor.hpp"
#include "transports/setup/installer.hpp"

namespace dibs::setup {
namespace {

namespace fs = std::filesystem;

bool is_in_use(const Client& client, const fs::path& worktree) {
  const char* home = std::getenv("HOME");
  std::error_code unreadable;
  return fs::exists(worktree / client.directory, unreadable) ||
         fs::exists(worktree / client.shares.front().file, unreadable) ||
         (home != nullptr && fs::exists(fs::path{home} / client.directory, unreadable)) ||
         std::ranges::any_of(client.programs, [](const std::string& name) {
           return find_program(name).has_value();
         });
}

int init(const analysis::Location& location, bool is_dry_run,
         const std::vector<std::string>& named) {
  std::vector<Client> clients = all_clients();
  std::erase_if(clients, [&](const Client& client) {
    return named.empty() ? !is_in_use(client, location.worktree)
                         : std::ranges::count(named, client.name) == 0;
  });
  if (clients.empty())
    throw std::runtime_error(fmt::format("found no agent client. Name one with --client: {}.",
                                         fmt::join(client_names, ", ")));

  Installer installer{location, is_dry_run};
  for (const Client& client : clients) {
    for (const Share& share : client.shares) installer.add(share);
  }
  installer.add_commit_guard();
  if (!installer.has_changed() && !installer.has_failed()) fmt::print("Nothing to change.\n");
  if (installer.has_changed() && !is_dry_run) {
    fmt::print("\nCommit the settings, so that other worktrees get them too.\n");
    for (const Client& client : clients) fmt::print("{}\n", client.first_step);
  }
  if (!find_program("dibs"))
    fmt::print(stderr, "dibs: nothing is guarded until `dibs` is on your agents' PATH.\n");
  return installer.has_failed() ? 1 : 0;
}

int uninstall(const analysis::Location& location, bool is_dry_run) {
  Installer installer{location, is_dry_run};
  for (const Client& client : all_clients()) {
    for (const Share& share : client.shares) installer.remove(share);
  }
  installer.remove_commit_guard();
  if (!installer.has_changed() && !installer.has_failed()) fmt::print("Nothing to take out.\n");
  return installer.has_failed() ? 1 : 0;
}

int run(const std::vector<std::string>& words) {
  if (words.size() < 4)
    throw std::runtime_error("dibs-setup is started by `dibs`. Run `dibs init` instead.");
  const analysis::Location location{words[1], words[2]};
  if (words[0] == "doctor") return examine(location) ? 0 : 1;
  if (!analysis::git_directory(location.worktree))
    throw std::runtime_error("this is not the worktree of a git repository. Run git init first.");
  const bool is_dry_run = !words[3].empty();
  return words[0] == "init" ? init(location, is_dry_run, {words.begin() + 4, words.end()})
                            : uninstall(location, is_dry_run);
}

}  // namespace
}  // namespace dibs::setup

int main(int argc, char** argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  // An agent's shell may override core.hooksPath, and what counts is the repository's own.
  ::unsetenv("GIT_CONFIG_COUNT");
  try {
    return dibs::setup::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "dibs: %s\n", dibs::printable(error.what()).c_str());
    return 1;
  }
}
