#include "rules/visitors.hpp"

#include <fmt/format.h>

#include "messages/text.hpp"
#include "messages/tools/admit.hpp"
#include "messages/tools/catalog.hpp"

namespace dibs::rules {
namespace {

Problem require_name(const std::string& given, const Visitor& visitor) {
  return visitor.may_act_as(given) ? Problem{} : beyond_token(given);
}

Problem require_name(std::optional<std::string>& given, const Visitor& visitor) {
  if (!given) given = visitor.agent;
  return require_name(*given, visitor);
}

/// With no agent of its own, it would start under its plan's author.
Problem require_own_start(TaskFields& task, const Visitor& visitor) {
  if (task.status != TaskStatus::in_progress) return {};
  if (task.assigned_to && trim(*task.assigned_to).empty()) task.assigned_to.reset();
  return require_name(task.assigned_to, visitor);
}

template <class Call>
Problem hold_to_name(Call& call, const Visitor& visitor) {
  if constexpr (requires { call.force; }) {
    if (call.force) return Refusal{Code::not_owner, "This token cannot use force.", "force"};
  }
  if constexpr (std::is_same_v<Call, DeletePlan>)
    return Refusal{Code::not_owner,
                   "This token cannot delete a plan, which others may be working on."};
  if constexpr (std::is_same_v<Call, AddTask>) {
    if (auto problem = require_own_start(call.task, visitor)) return problem;
  }
  if constexpr (requires { call.tasks; }) {
    for (TaskFields& task : call.tasks) {
      if (auto problem = require_own_start(task, visitor)) return problem;
    }
  }
  if constexpr (std::is_same_v<Call, Guard>) {
    // Agents that share a token are told apart by their hooks, so a commit gets no name from it.
    if (!visitor.may_act_as(call.agent))
      call.agent = call.event == HookEvent::commit ? "" : visitor.agent;
    call.conversation = visitor.agent + '\n' + call.conversation;
    call.directory.clear();
  }
  if constexpr (std::is_same_v<Call, UpdateIntent>) call.updated_by.reset();
  if constexpr (std::is_same_v<Call, CreateIntent>) return require_name(call.claimed_by, visitor);
  if constexpr (requires { call.closed_by; }) return require_name(call.closed_by, visitor);
  if constexpr (std::is_same_v<Call, ClaimNext> || std::is_same_v<Call, UpdateTask> ||
                std::is_same_v<Call, CreatePlan>)
    return require_name(call.agent_id, visitor);
  return {};
}

}  // namespace

Problem admit_visitor(Command& command, const Visitor& visitor) {
  const tools::Tool& tool = tools::all_tools()[command.index()];
  if (tool.is_local)
    return Refusal{Code::not_owner, "This can be done only on the server's machine."};
  if (tool.effect != tools::Effect::reads) {
    if (visitor.agent.empty()) return Refusal{Code::not_owner, "This token can only read."};
    if (auto problem = std::visit([&](auto& call) { return hold_to_name(call, visitor); }, command))
      return problem;
  }
  return tools::resolve_file_lists(
      command, [top = visitor.top + '/'](Files& files, const tools::Place& /*place*/) {
        for (FileEntry& entry : files) {
          if (top.size() > 1 && entry.file_path.starts_with(top))
            entry.file_path.replace(0, top.size(), "./");
        }
        return Problem{};
      });
}

Refusal beyond_token(std::string_view agent) {
  return {Code::not_owner, fmt::format("This token cannot act as {}. Use the agent name that it "
                                       "was made for, or that name with a slash and more.",
                                       agent)};
}

}  // namespace dibs::rules
