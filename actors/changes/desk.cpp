#include "actors/changes/desk.hpp"

#include "actors/changes/calls.hpp"
#include "analysis/git/repository.hpp"
#include "analysis/qualify.hpp"
#include "messages/tools/admit.hpp"

namespace dibs::actors {
namespace {

namespace fs = std::filesystem;

template <class Call>
concept NeedsWorktree = requires(ChangeCalls calls, Call call) {
  calls.run(call);
};

/// The worktree that a call is about: its change's, else the one it names, else its caller's.
Result<fs::path> worktree_for(const Command& command, const fs::path& callers, EnginePort& engine) {
  std::optional<std::string> named;
  std::optional<IntentId> change;
  std::visit(
      [&](const auto& call) {
        if constexpr (requires { call.root; }) named = call.root;
        if constexpr (requires { call.intent_id; }) change = call.intent_id;
      },
      command);
  const auto repository = analysis::common_git_directory(callers);
  fs::path top = callers;
  if (named) {
    std::error_code missing;
    top = fs::canonical(callers / *named, missing);
    if (missing || !repository || analysis::common_git_directory(top) != repository) {
      return bad_argument(
          "root", "is not the top of a worktree of this repository. Leave it out for your own.");
    }
  }
  if (const auto record = change ? read_change(engine, *change).record : std::nullopt)
    return fs::path{record->root};
  if (!repository)
    return Refusal{Code::wrong_state,
                   "This tool reads the worktree through git, and this is no git repository. Use "
                   "file_intent_create instead, or ask the user to run git init."};
  return top;
}

/// The change in a reply that the call would rather wait for than return as queued.
std::optional<IntentId> awaited_in(const Reply& reply, const Command& command) {
  const auto* manage = std::get_if<ManageChange>(&command);
  const StartChange* start = manage != nullptr ? manage : std::get_if<StartChange>(&command);
  const auto* managed = std::get_if<Managed>(&reply);
  const Change* change =
      managed != nullptr && managed->change ? &*managed->change : std::get_if<Change>(&reply);
  if (start == nullptr || change == nullptr || start->wait_seconds == 0 || !change->blocked_by)
    return std::nullopt;
  return change->intent_id;
}

}  // namespace

Desk::Desk(Core& core) : shared_{core, analysis::FactCache{core.store().keepsakes()}} {}

bool Desk::handles(const Command& command) {
  return std::visit([]<class Call>(const Call&) { return NeedsWorktree<Call>; }, command);
}

void Desk::submit(const rules::RequestRef& request) {
  pool_.post([this, request] { shared_.core.attempt(*request, [&] { dispatch(request); }); });
}

void Desk::dispatch(const rules::RequestRef& request) {
  Core& core = shared_.core;
  EnginePort engine{core, request->caller};
  if (request->caller.visitor) {
    return core.finish(
        *request,
        {Refusal{Code::wrong_state,
                 "This tool needs a local worktree, and the server cannot read yours. Use the "
                 "file_intent and actionPlan tools, or call it on the server's machine."}});
  }
  const auto top = worktree_for(request->command, core.worktree_of(request->caller), engine);
  if (!top) return core.finish(*request, {top.refusal()});
  request->caller.worktree = std::make_shared<fs::path>(*top);
  core.place(request->caller);
  if (const auto* manage = std::get_if<ManageChange>(&request->command);
      manage != nullptr && needs_no_files(*manage))
    return manage_without_files(request, core);
  repository_of (*top)([this, request](analysis::Workspace& workspace) {
    shared_.core.attempt(*request, [&] { run(request, workspace); });
  });
}

void Desk::finish_with(const rules::RequestRef& request, std::function<Reply(ChangeCalls&)> work) {
  repository_of(shared_.core.worktree_of(request->caller))(
      [this, request, work = std::move(work)](analysis::Workspace& workspace) {
        shared_.core.attempt(*request, [&] {
          EnginePort engine{shared_.core, request->caller};
          ChangeCalls calls{shared_, workspace, engine};
          shared_.core.finish(*request, {work(calls)});
        });
      });
}

void Desk::run(const rules::RequestRef& request, analysis::Workspace& workspace) {
  EnginePort engine{shared_.core, request->caller};
  ChangeCalls calls{shared_, workspace, engine};
  const auto run_call = [&]<class Call>(const Call& call) -> Reply {
    if constexpr (NeedsWorktree<Call>) return rules::as_reply(calls.run(call));
    throw std::logic_error("not a call for a worktree");
  };
  Reply reply = std::visit(run_call, request->command);
  if (const auto change = awaited_in(reply, request->command))
    return wait_then_promote(request, *change, std::move(engine.notices));
  shared_.core.finish(*request, {std::move(reply), std::move(engine.notices)});
}

void Desk::wait_then_promote(const rules::RequestRef& request, IntentId change,
                             std::vector<Notice> notices) {
  const auto* manage = std::get_if<ManageChange>(&request->command);
  const double seconds = manage != nullptr ? manage->wait_seconds
                                           : std::get<StartChange>(request->command).wait_seconds;
  const WorkspaceJob promote = [this, request, change, notices = std::move(notices),
                                is_managed = manage != nullptr](analysis::Workspace& workspace) {
    shared_.core.attempt(*request, [&] {
      // Nobody would learn of a grant, so it must not be picked up.
      if (request->caller.listening.stop_requested())
        throw std::runtime_error("The call was cancelled");
      EnginePort engine{shared_.core, request->caller};
      auto promoted = ChangeCalls{shared_, workspace, engine}.promote(change);
      Reply reply = is_managed && promoted ? Managed{std::move(*promoted)}
                                           : rules::as_reply(std::move(promoted));
      shared_.core.finish(*request, {std::move(reply), notices});
    });
  };
  // The wait holds no thread, and leaves the worktree free for the holder to finish in.
  EnginePort{shared_.core, request->caller}.call_then(
      WaitForIntent{change, seconds},
      [promote, repository = repository_of(*request->caller.worktree)](const Outcome& /*intent*/) {
        repository(promote);
      });
}

void Desk::qualify_and_route(const rules::RequestRef& request) {
  pool_.post([this, request] {
    shared_.core.attempt(*request, [&] {
      tools::resolve_file_lists(request->command, [&](Files& files, const tools::Place& /*place*/) {
        analysis::qualify_sections(files, shared_.core.worktree_of(request->caller));
        return Problem{};
      });
      shared_.core.route(request);
    });
  });
}

std::function<void(WorkspaceJob)> Desk::repository_of(const fs::path& top) {
  const std::lock_guard lock{mutex_};
  if (const auto known = repositories_.find(top); known != repositories_.end())
    return known->second;
  std::erase_if(repositories_,
                [](const auto& repository) { return !analysis::git_directory(repository.first); });
  const auto workspace = std::make_shared<analysis::Workspace>(
      top, shared_.core.store_directory(), shared_.core.store().keepsakes(), shared_.facts);
  return repositories_[top] = spawn_repository(shared_.core.system(), pool_, workspace);
}

}  // namespace dibs::actors
