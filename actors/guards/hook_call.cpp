#include "actors/guards/hook_call.hpp"

#include "actors/changes/calls.hpp"
#include "actors/changes/desk.hpp"
#include "analysis/links.hpp"
#include "messages/json.hpp"
#include "messages/tools/admit.hpp"
#include "messages/tools/catalog.hpp"
#include "rules/environment/environment.hpp"
#include "rules/visitors.hpp"

namespace dibs::actors {
namespace {

std::filesystem::path worktree_around(const std::string& directory,
                                      const std::filesystem::path& own) {
  const auto found =
      directory.empty() ? std::nullopt : analysis::find_in_repository(directory, own);
  return found ? found->top : own;
}

}  // namespace

HookCall::HookCall(Guards& guards, rules::RequestRef request)
    : guards_(guards),
      core_(guards.core),
      request_(std::move(request)),
      hook_(std::get<Guard>(request_->command)),
      editor_(rules::editor_of(hook_)),
      engine_(core_,
              caller_in(worktree_around(hook_.directory, core_.worktree_of(request_->caller)))) {}

Caller HookCall::caller_in(const std::filesystem::path& worktree) const {
  Caller caller{.worktree = std::make_shared<std::filesystem::path>(worktree),
                .visitor = request_->caller.visitor};
  core_.place(caller);
  return caller;
}

void HookCall::answer() {
  const Identity agent = editor_.identity;
  const Instant now = engine_.now();
  std::vector<std::string> overwritten;
  switch (hook_.event) {
    case HookEvent::before_edit: guard_edit(); [[fallthrough]];
    case HookEvent::after_edit:
      if (!ruling_.denial)
        guards_.with_activity([&](rules::Activity& activity) {
          activity.note_edit(agent, hook_.event == HookEvent::after_edit, now);
        });
      break;
    case HookEvent::before_command: start_command(); break;
    case HookEvent::after_command: overwritten = finish_command(); break;
    case HookEvent::before_tool: announce_call(); break;
    case HookEvent::prompt:
      // Sub-agents may work on in the background after a turn, but not after an interrupt.
      end_claims(guards_.with_activity(
          [&](rules::Activity& activity) { return activity.start_turn(agent, now); }));
      break;
    case HookEvent::stop:
    case HookEvent::exit:
      guards_.with_activity([&](rules::Activity& activity) {
        activity.end_turn(agent, hook_.event == HookEvent::exit);
      });
      end_claims(hook_.event == HookEvent::exit);
      break;
    case HookEvent::commit: guard_commit(); break;
  }
  guards_.with_activity([&](rules::Activity& activity) {
    activity.keep_notes(agent, std::exchange(ruling_.notes, {}), now);
    if (hook_.takes_notes || ruling_.denial) ruling_.notes = activity.take_notes(agent);
  });
  if (overwritten.empty()) return core_.finish(*request_, {std::move(ruling_)});

  request_->caller = engine_.caller();
  guards_.desk.finish_with(request_,
                           [editor = editor_, overwritten, ruling = ruling_](ChangeCalls& calls) {
                             calls.record_shell_writes(editor, overwritten);
                             return ruling;
                           });
}

void HookCall::announce_call() {
  const tools::Tool* tool = tools::find_tool(hook_.tool);
  json::error_code malformed;
  const json::value arguments = parse_json(hook_.input, malformed, {});
  if (tool == nullptr || malformed) return;
  tools::DecodedCall call = tools::decode_call(*tool, arguments);
  if (!call.command ||
      (is_visitor() && rules::admit_visitor(*call.command, *request_->caller.visitor)))
    return;
  guards_.with_activity([&](rules::Activity& activity) {
    activity.announce(presence(), hook_.use_id, tools::fingerprint(*call.command), engine_.now());
  });
}

void HookCall::end_claims(bool with_sub_agents) {
  engine_.run_errand(default_environment, [&](rules::Environment& its) {
    return its.automatic_claims().end(editor_.identity, with_sub_agents);
  });
}

void HookCall::find_holders(std::vector<rules::Target>& targets, bool in_default_too) {
  for (const std::string& environment : core_.environment_names()) {
    if (environment == default_environment && !in_default_too) continue;
    engine_.run_errand(environment, [&](rules::Environment& its) {
      return its.automatic_claims().find_holders(targets);
    });
  }
}

}  // namespace dibs::actors
