#include "transports/setup/commit_hook.hpp"

#include <unistd.h>

#include <regex>

#include "analysis/git/git.hpp"
#include "messages/text.hpp"
#include "persistence/files.hpp"
#include "transports/setup/blocks.hpp"

namespace dibs::setup {
namespace {

namespace fs = std::filesystem;

constexpr const char* shebang = "#!/bin/sh\n";

const Block& guard() {
  // One script may stand behind several hooks.
  static const Block block{"# dibs: begin", "# dibs: end",
                           "case $0 in *pre-commit) if command -v dibs >/dev/null 2>&1; then dibs "
                           "hook --commit || exit 1; fi ;; esac\n"};
  return block;
}

/// At the top, since a hook may end with `exit` or `exec`.
std::string add_guard(std::string script) {
  if (script.empty()) script = shebang;
  if (script.find('\n') == std::string::npos) script += '\n';
  const std::size_t position = script.starts_with("#!") ? script.find('\n') + 1 : 0;
  return guard().insert_in(std::move(script), position);
}

std::string remove_guard(const std::string& script) {
  const std::string rest = guard().remove_from(script);
  return rest == shebang && rest != script ? "" : rest;
}

}  // namespace

Share commit_hook(const fs::path& worktree) {
  const fs::path hooks{trim(analysis::run_git(worktree, {{"rev-parse", "--git-path", "hooks"}}))};
  return {(worktree / hooks / "pre-commit").lexically_normal(), add_guard, remove_guard};
}

bool takes_shell_lines(const fs::path& hook) {
  const std::string script = read_file(hook).value_or("");
  const std::string first_line{shorten(script.substr(0, script.find('\n')), 256)};
  static const std::regex shell{R"(^#!.*[/ ](ba|da|k|z)?sh(\s|$))"};
  return ::access(hook.c_str(), X_OK) == 0 &&
         (script.starts_with("#!") ? std::regex_search(first_line, shell)
                                   : script.find('\0') == std::string::npos);
}

fs::path place_aside(const fs::path& hook) {
  return hook.string() + ".before-dibs";
}

fs::path namesake_of(const fs::path& hook) {
  return hook.parent_path() / "before-dibs" / hook.filename();
}

std::string commit_hook_wrapper() {
  return add_guard("") + R"sh(hook=${0%/*}/before-dibs/pre-commit
if [ -x "$hook" ]; then exec "$hook" "$@"; fi
)sh";
}

}  // namespace dibs::setup
