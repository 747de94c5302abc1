#include "actors/core/core.hpp"

#include <fmt/core.h>

#include "actors/core/handover.hpp"
#include "actors/core/router.hpp"
#include "messages/text.hpp"

namespace dibs::actors {

Core::Core(EngineOptions options, std::function<void()> on_append)
    : options_(std::move(options)), location_(analysis::locate(options_.root, options_.store)) {
  if (!options_.clock) options_.clock = std::make_shared<SystemClock>();
  if (options_.system == nullptr) {
    own_loop_ = std::make_unique<Loop>();
    options_.system = &own_loop_->actors();
  }
  loop_ = Loop::of(*options_.system);
  const auto dispatch = [this](std::function<void()> replies) {
    loop_ != nullptr ? loop_->post(std::move(replies)) : replies();
  };

  persistence::Snapshot snapshot;
  store_ = std::make_unique<persistence::Store>(
      persistence::Store::Options{location_.store, options_.on_failure,
                                  options_.storage_environment, dispatch, std::move(on_append),
                                  options_.stepper},
      clock().now(), snapshot);
  restore(std::move(snapshot));
}

Core::~Core() = default;

void Core::restore(persistence::Snapshot snapshot) {
  commons_.last_intent_id = snapshot.checkpoint.last_intent_id;
  commons_.last_fence = snapshot.checkpoint.last_fence;
  commons_.last_plan_serial = snapshot.checkpoint.last_plan_serial;
  commons_.roster.recall(snapshot.checkpoint.last_calls);
  if (!snapshot.checkpoint.last_calls.empty()) note_silence({});
  for (const CallRemembered& call : snapshot.remembered_calls) commons_.remembered.apply(call);
  for (const IntentId id : snapshot.checkpoint.open_changes) commons_.open_changes.add(id);
  handover_ =
      std::make_unique<Handover>(*this, location_.worktree, snapshot.checkpoint.has_checkouts);
  router_ = std::make_unique<Router>(*this, system());
  router_->restore(std::move(snapshot));
}

bool Core::enter(rules::Request& request) {
  if (++calls_in_flight_ > options_.most_calls_in_flight) {
    const std::string message =
        fmt::format("{} calls are in flight, which is the limit. Try again in a moment.",
                    options_.most_calls_in_flight);
    finish(request, {Refusal{Code::busy, message}});
    return false;
  }
  if (!is_stopping_) return true;
  finish(request, {Refusal{Code::unavailable, "dibs is stopping. Try again."}});
  return false;
}

void Core::submit_inner(const rules::RequestRef& request) {
  ++calls_in_flight_;
  route(request);
}

void Core::route(const rules::RequestRef& request) {
  router_->send(request);
}

void Core::note_claim(const Files& files, const std::filesystem::path& worktree) {
  if (!commons_.open_changes.empty()) fresh_edits_.note(files, worktree);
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
  store_->commit(
      std::move(decision.events),
      [this, answers = std::move(decision.answers),
       lookups = std::move(decision.lookups)](bool is_synced) mutable {
        for (auto& [request, outcome] : answers) {
          is_synced ? handover_->finish(request, std::move(outcome)) : fail(*request);
        }
        // Only now does the history have all that the environment had seen.
        for (const rules::RequestRef& request : lookups) look_up(request);
      },
      calls_in_flight_);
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
      [this, request] { fail(*request); },
      // With no other call to hold up, reading here spares two thread wake-ups.
      loop_ != nullptr && calls_in_flight_ == 1);
}

void Core::finish(rules::Request& request, Outcome&& outcome) {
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
}

void Core::note_silence(std::vector<LastCall> last_calls) {
  store_->commit({SilenceNoted{clock().now(), std::move(last_calls)}}, [](bool /*is_synced*/) {});
  store_->sync(false);
}

void Core::refuse_calls() {
  is_stopping_ = true;
  router_->end_waits();
}

void Core::wait_for_calls() {
  if (stepper() != nullptr) stepper()->run_until_idle();
  for (std::size_t calls = calls_in_flight_; calls > 0; calls = calls_in_flight_) {
    calls_in_flight_.wait(calls);
  }
}

void Core::close() {
  router_->end_environments();
  if (auto calls = commons_.roster.last_calls(); !calls.empty()) note_silence(std::move(calls));
  store_.reset();
}

}  // namespace dibs::actors
