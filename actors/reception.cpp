#include "actors/reception.hpp"

#include "analysis/qualify.hpp"
#include "analysis/resolve_paths.hpp"
#include "messages/tools/admit.hpp"
#include "rules/help.hpp"
#include "rules/visitors.hpp"

namespace dibs::actors {

Reception::Reception(EngineOptions options) : core_(std::move(options), [this] { feed_.wake(); }) {}

void Reception::submit(const rules::RequestRef& request) {
  if (!core_.enter(*request)) return;
  const Result<bool> needs_qualifying = admit(*request);
  if (!needs_qualifying) return core_.finish(*request, {needs_qualifying.refusal()});

  const Command& command = request->command;
  if (std::holds_alternative<ReadLog>(command)) return feed_.submit(request);
  if (std::holds_alternative<Guard>(command)) return guards_->submit(request);
  if (*needs_qualifying) return desk_->qualify_and_route(request);
  if (Desk::handles(command)) return desk_->submit(request);
  if (Readers::handles(command)) return readers_->submit(request);
  if (const auto* help = std::get_if<Help>(&command))
    return core_.finish(*request, {rules::guide_to(*help)});
  core_.route(request);
}

Result<bool> Reception::admit(rules::Request& request) {
  Caller& caller = request.caller;
  if (auto problem = tools::check_bounds(request.command)) return *problem;
  if (auto problem =
          caller.visitor ? rules::admit_visitor(request.command, *caller.visitor) : Problem{})
    return *problem;
  caller.retry = tools::retry_key(request.command, caller);
  guards_->identify(request.command, caller);
  core_.place(caller);
  const std::filesystem::path& worktree = core_.worktree_of(caller);
  bool has_bare_sections = false;
  const auto resolve = [&](Files& files, const tools::Place& place) {
    Problem fault = analysis::resolve_paths(files, worktree, place);
    if (!fault) core_.note_claim(files, worktree);
    has_bare_sections = has_bare_sections || analysis::has_bare_sections(files);
    return fault;
  };
  const Problem problem = tools::resolve_file_lists(request.command, std::cref(resolve));
  return problem ? *problem : Result{has_bare_sections};
}

void Reception::open_session(SessionId session) {
  core_.commons().roster.connect(session);
}

void Reception::close_session(SessionId session) {
  core_.close_session(session);
  feed_.wake();
}

void Reception::stop() {
  core_.refuse_calls();
  feed_.end_waits();
  core_.wait_for_calls();
  guards_.reset();
  desk_.reset();
  readers_.reset();
  core_.close();
}

}  // namespace dibs::actors
