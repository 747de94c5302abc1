#include "actors/core.hpp"

#include <fmt/core.h>

#include "actors/changes/desk.hpp"
#include "actors/feed.hpp"
#include "actors/guards/guards.hpp"
#include "actors/guards/handover.hpp"
#include "actors/lists.hpp"
#include "actors/router.hpp"
#include "analysis/qualify.hpp"
#include "analysis/repository.hpp"
#include "analysis/resolve_paths.hpp"
#include "messages/text.hpp"
#include "messages/tools/admit.hpp"
#include "rules/help.hpp"
#include "rules/status.hpp"
#include "rules/visitors.hpp"

namespace dibs::actors {

Core::Core(EngineOptions options) : options_(std::move(options)) {
  if (!options_.clock) options_.clock = std::make_shared<SystemClock>();
  const analysis::Location location = analysis::locate(options_.root, options_.store);
  worktree_ = location.worktree;

  if (options_.system == nullptr) {
    own_loop_ = std::make_unique<Loop>();
    options_.system = &own_loop_->actors();
  }
  loop_ = Loop::of(*options_.system);
  const auto dispatch = [this](std::function<void()> replies) {
    loop_ != nullptr ? loop_->post(std::move(replies)) : replies();
  };

  feed_ = std::make_unique<Feed>(*this);
  persistence::Snapshot snapshot;
  store_ = std::make_unique<persistence::Store>(
      persistence::Store::Options{location.store, options_.on_failure, options_.storage_environment,
                                  dispatch, [this] { feed_->wake(); }, options_.stepper},
      clock().now(), snapshot);
  commons_.last_intent_id = snapshot.checkpoint.last_intent_id;
  commons_.last_fence = snapshot.checkpoint.last_fence;
  commons_.last_plan_serial = snapshot.checkpoint.last_plan_serial;
  commons_.roster.recall(snapshot.checkpoint.last_calls);
  if (!snapshot.checkpoint.last_calls.empty()) note_silence({});
  for (const CallRemembered& call : snapshot.remembered_calls) commons_.remembered.apply(call);
  desk_ = std::make_unique<Desk>(*this, *options_.system, location.store);
  if (!snapshot.checkpoint.open_changes.empty()) desk_->expect_changes();
  handover_ = std::make_unique<Handover>(*this, worktree_, snapshot.checkpoint.has_checkouts);
  guards_ = std::make_unique<Guards>(*this, *desk_, *handover_);
  router_ = std::make_unique<Router>(*this, *options_.system);
  router_->restore(std::move(snapshot));
}

Core::~Core() = default;

void Core::submit(const rules::RequestRef& request) {
  if (++calls_in_flight_ > options_.most_calls_in_flight) {
    const std::string message =
        fmt::format("{} calls are in flight, which is the limit. Try again in a moment.",
                    options_.most_calls_in_flight);
    return finish(*request, {Refusal{Code::busy, message}});
  }
  if (is_stopping_)
    return finish(*request, {Refusal{Code::unavailable, "dibs is stopping. Try again."}});
  const Result<bool> needs_qualifying = admit(*request);
  if (!needs_qualifying) return finish(*request, {needs_qualifying.refusal()});
  if (std::holds_alternative<ReadLog>(request->command)) return feed_->submit(request);
  if (std::holds_alternative<Guard>(request->command)) return guards_->submit(request);
  if (*needs_qualifying) return desk_->qualify_and_route(request);
  if (Desk::handles(request->command)) return desk_->submit(request);
  if (const auto* help = std::get_if<Help>(&request->command))
    return finish(*request, {rules::guide_to(*help)});
  if (is_list(request->command)) return list(request);
  const auto* status = std::get_if<GetStatus>(&request->command);
  if (status != nullptr && !status->environment_id) return gather_status(request);
  router_->send(request);
}

void Core::submit_inner(const rules::RequestRef& request) {
  ++calls_in_flight_;
  route(request);
}

void Core::route(const rules::RequestRef& request) {
  router_->send(request);
}

Result<bool> Core::admit(rules::Request& request) const {
  Caller& caller = request.caller;
  if (auto problem = tools::check_bounds(request.command)) return *problem;
  if (auto problem =
          caller.visitor ? rules::admit_visitor(request.command, *caller.visitor) : Problem{})
    return *problem;
  caller.retry = tools::retry_key(request.command, caller);
  guards_->identify(request.command, caller);
  place(caller);
  const std::filesystem::path& worktree = worktree_of(caller);
  bool has_bare_sections = false;
  const Problem problem =
      tools::resolve_file_lists(request.command, [&](Files& files, const tools::Place& place) {
        Problem fault = analysis::resolve_paths(files, worktree, place);
        if (!fault) desk_->note_claim(files, worktree);
        has_bare_sections = has_bare_sections || analysis::has_bare_sections(files);
        return fault;
      });
  return problem ? *problem : Result{has_bare_sections};
}

void Core::place(Caller& caller) const {
  if (caller.visitor) {
    caller.worktree_key = analysis::worktree_key(caller.visitor->place);
    return;
  }
  caller.worktree_key = analysis::worktree_key(worktree_of(caller));
  caller.checkout = handover_->checkout_of(worktree_of(caller), caller.worktree_key);
}

std::vector<std::string> Core::environment_names() const {
  return router_->environment_names();
}

void Core::commit(rules::Decision decision) {
  handover_->follow(decision.events);
  store_->commit(std::move(decision.events),
                 [this, answers = std::move(decision.answers),
                  lookups = std::move(decision.lookups)](bool is_synced) mutable {
                   for (auto& [request, outcome] : answers) {
                     is_synced ? handover_->finish(request, std::move(outcome)) : fail(*request);
                   }
                   // Only now does the history have all that the environment had seen.
                   for (const rules::RequestRef& request : lookups) look_up(request);
                 });
}

void Core::sync() {
  store_->sync(loop_ != nullptr);
}

void Core::look_up(const rules::RequestRef& request) {
  store_->read(
      [this, request](persistence::History& history) {
        if (auto& wanted = request->archived) wanted->intent = history.find_intent(wanted->id);
        if (auto& wanted = request->archived_plan) wanted->plan = history.plans().load(wanted->id);
        router_->send(request);
      },
      [this, request] { fail(*request); });
}

void Core::list(const rules::RequestRef& request) {
  if (!has_caught_up_) {
    // An environment answers only after it has caught up, so any question to all will do.
    ++calls_in_flight_;
    const auto go_on = [this, request](const Outcome& /*status*/) {
      has_caught_up_ = true;
      list(request);
    };
    return gather_status(std::make_shared<rules::Request>(rules::Request{GetStatus{}, {}, go_on}));
  }
  store_->read(
      [this, request](persistence::History& history) {
        finish(*request, answer_list(*request, history, commons_.roster, clock().now()));
      },
      [this, request] { fail(*request); });
}

void Core::gather_status(const rules::RequestRef& request) {
  struct Gathered {
    std::mutex mutex;
    std::size_t missing = 0;
    Reply reply = Status{};
  };
  const std::vector<std::string> names = router_->environment_names();
  const auto gathered = std::make_shared<Gathered>();
  gathered->missing = names.size();
  const auto add_part = [this, request, gathered](Outcome part) {
    std::unique_lock lock{gathered->mutex};
    auto* all = std::get_if<Status>(&gathered->reply);
    if (auto* status = std::get_if<Status>(&part.reply); status != nullptr && all != nullptr) {
      rules::merge(*all, std::move(*status));
    } else if (all != nullptr) {
      gathered->reply = std::move(part.reply);
    }
    if (--gathered->missing > 0) return;
    lock.unlock();
    finish(*request, {std::move(gathered->reply)});
  };
  calls_in_flight_ += names.size();
  for (const std::string& name : names) {
    router_->send(std::make_shared<rules::Request>(rules::Request{GetStatus{name}, {}, add_part}));
  }
}

void Core::finish(rules::Request& request, Outcome outcome) {
  request.respond(std::move(outcome));
  if (--calls_in_flight_ == 0 && is_stopping_) calls_in_flight_.notify_all();
}

void Core::fail(rules::Request& request) {
  finish(request,
         {Refusal{Code::unavailable,
                  "The store could not be written or read, so this call may or may not have "
                  "taken effect. Check the disk, then send it again."}});
}

void Core::attempt(rules::Request& request, const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception& error) {
    finish(request,
           {Refusal{Code::unavailable, as_utf8(error.what()) + ". Mend that, then call again."}});
  }
}

void Core::close_session(SessionId session) {
  commons_.roster.disconnect(session, clock().now());
  router_->announce_closed_connection();
  feed_->wake();
}

void Core::note_silence(std::vector<LastCall> last_calls) {
  store_->commit({SilenceNoted{clock().now(), std::move(last_calls)}}, [](bool /*is_synced*/) {});
  store_->sync(false);
}

void Core::stop() {
  is_stopping_ = true;
  router_->end_waits();
  feed_->end_waits();
  if (stepper() != nullptr) stepper()->run_until_idle();
  for (std::size_t calls = calls_in_flight_; calls > 0; calls = calls_in_flight_) {
    calls_in_flight_.wait(calls);
  }
  guards_.reset();
  desk_.reset();
  router_->end_environments();
  if (auto calls = commons_.roster.last_calls(); !calls.empty()) note_silence(std::move(calls));
  store_.reset();
}

}  // namespace dibs::actors
