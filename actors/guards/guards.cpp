#include "actors/guards/guards.hpp"

#include "actors/guards/hook_call.hpp"
#include "messages/tools/admit.hpp"

namespace dibs::actors {
namespace {

bool makes_a_claim(const Command& command) {
  return std::holds_alternative<CreateIntent>(command) ||
         std::holds_alternative<ClaimNext>(command) ||
         std::holds_alternative<StartChange>(command) ||
         std::holds_alternative<ManageChange>(command);
}

}  // namespace

void Guards::submit(const rules::RequestRef& request) {
  pool_.post([this, request] {
    core.attempt(*request, [&] { HookCall{*this, request}.answer(); });
  });
}

void Guards::identify(const Command& command, Caller& caller) {
  if (!expects_calls_ || std::holds_alternative<Guard>(command)) return;
  const std::uint64_t fingerprint = tools::fingerprint(command);
  with_activity([&](rules::Activity& activity) {
    if (const auto agent = activity.take_announcer(fingerprint)) {
      caller.identity = agent->identity;
      if (caller.visitor || agent->worktree.is_relative()) return;
      // A bridge stays where it was started when its agent enters a worktree.
      caller.worktree = std::make_shared<std::filesystem::path>(agent->worktree);
    } else if (!caller.session && (caller.worktree || caller.visitor) && makes_a_claim(command)) {
      caller.identity.launcher =
          activity
              .take_shell_caller(caller.visitor ? caller.visitor->place : caller.worktree->native())
              .value_or(Identity{})
              .self;
    }
  });
}

}  // namespace dibs::actors
