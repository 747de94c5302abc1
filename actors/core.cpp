#include "actors/core.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include "actors/router.hpp"
#include "analysis/repository.hpp"
#include "analysis/resolve_paths.hpp"
#include "messages/page.hpp"
#include "messages/tools/admit.hpp"
#include "rules/intents/report.hpp"
#include "rules/status.hpp"

namespace dibs::actors {
namespace {

/// The filters of a call that the history answers by itself.
std::optional<ListIntents> as_list(const Command& command) {
  if (const auto* list = std::get_if<ListIntents>(&command)) return *list;
  const auto* by_agent = std::get_if<GetByAgent>(&command);
  if (by_agent == nullptr) return std::nullopt;
  return ListIntents{.status = by_agent->status,
                     .claimed_by = by_agent->agent_id,
                     .limit = by_agent->limit,
                     .cursor = by_agent->cursor};
}

Reply page_of_intents(persistence::History& history, const ListIntents& filters,
                      const rules::Roster& roster, Instant now) {
  const IntentId newest = filters.cursor ? IntentId::parse(*filters.cursor) : rules::unborn;
  if (!newest) return bad_cursor();
  IntentPage page;
  PageFiller filler{page.intents, filters.limit};
  history.search_intents(filters, newest, [&](const IntentRef& intent) {
    if (filler.is_full()) {
      page.next_cursor = intent->id.text();
    } else {
      filler.add(rules::present(*intent, roster, now));
    }
    return !page.next_cursor;
  });
  return page;
}

}  // namespace

Core::Core(EngineOptions options) : options_(std::move(options)) {
  if (!options_.clock) options_.clock = std::make_shared<SystemClock>();
  const analysis::Location location = analysis::locate(options_.root, options_.store);
  worktree_ = location.worktree;
  open_worktree_ = Descriptor{::open(worktree_.c_str(), O_PATH | O_CLOEXEC)};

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
      persistence::Store::Options{location.store, options_.on_failure, options_.storage_environment,
                                  dispatch},
      clock().now(), snapshot);
  commons_.last_intent_id = snapshot.checkpoint.last_intent_id;
  commons_.last_fence = snapshot.checkpoint.last_fence;
  for (const CallRemembered& call : snapshot.remembered_calls) commons_.remembered.apply(call);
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
  if (auto problem = admit(*request)) return finish(*request, {std::move(*problem)});
  if (auto filters = as_list(request->command)) return list(request, std::move(*filters));
  const auto* status = std::get_if<GetStatus>(&request->command);
  if (status != nullptr && !status->environment_id) return gather_status(request);
  router_->send(request);
}

Problem Core::admit(rules::Request& request) const {
  Caller& caller = request.caller;
  if (auto problem = tools::check_bounds(request.command)) return problem;
  caller.retry = tools::retry_key(request.command, caller);
  const bool is_elsewhere = caller.worktree && caller.worktree->native() != worktree_.native();
  const analysis::Worktree worktree{is_elsewhere ? *caller.worktree : worktree_,
                                    is_elsewhere ? -1 : open_worktree_.get()};
  return tools::resolve_file_lists(request.command, [&](Files& files, const tools::Place& place) {
    return analysis::resolve_paths(files, worktree, place);
  });
}

void Core::commit(rules::Decision decision) {
  store_->commit(std::move(decision.events),
                 [this, answers = std::move(decision.answers),
                  lookups = std::move(decision.lookups)](bool is_synced) mutable {
                   for (auto& [request, outcome] : answers) {
                     is_synced ? finish(*request, std::move(outcome)) : fail(*request);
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
      [this, request](const persistence::History& history) {
        if (auto& archived = request->archived)
          archived->intent = history.find_intent(archived->id);
        router_->send(request);
      },
      [this, request] { fail(*request); });
}

void Core::list(const rules::RequestRef& request, ListIntents filters) {
  if (!has_caught_up_) {
    // An environment answers only after it has caught up, so any question to all will do.
    ++calls_in_flight_;
    const auto go_on = [this, request, filters](const Outcome& /*status*/) {
      has_caught_up_ = true;
      list(request, filters);
    };
    return gather_status(std::make_shared<rules::Request>(rules::Request{GetStatus{}, {}, go_on}));
  }
  store_->read(
      [this, request, filters = std::move(filters)](persistence::History& history) {
        rules::Roster& roster = commons_.roster;
        Outcome outcome{page_of_intents(history, filters, roster, clock().now())};
        const auto& agent = filters.claimed_by;
        if (agent && roster.is_own_channel(*agent, request->caller.session)) {
          outcome.notices = roster.take_notices(*agent);
        }
        finish(*request, std::move(outcome));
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

void Core::close_session(SessionId session) {
  commons_.roster.disconnect(session, clock().now());
  router_->announce_closed_connection();
}

void Core::stop() {
  is_stopping_ = true;
  router_->end_waits();
  for (std::size_t calls = calls_in_flight_; calls > 0; calls = calls_in_flight_) {
    calls_in_flight_.wait(calls);
  }
  router_->end_environments();
  store_.reset();
}

}  // namespace dibs::actors
