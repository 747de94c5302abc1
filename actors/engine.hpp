#pragma once

#include <functional>
#include <future>
#include <memory>
#include <thread>

#include "actors/engine_options.hpp"
#include "messages/calls.hpp"

namespace dibs {

namespace actors {
class Reception;
}

/// A call's reply or refusal, and what else its agent should know.
template <class T>
struct Response : Result<T> {
  std::vector<Notice> notices;
};

/// dibs inside a program. Every method is safe on any thread, and none blocks. A reply comes only
/// once the disk has all that it reflects.
///
/// Callbacks run on the engine's threads, or at once on the caller's for some refusals. They may
/// make further calls, and must not block, throw or destroy the engine.
class Engine {
 public:
  /// Throws `std::runtime_error` if the store is in use, damaged, or of a newer format.
  explicit Engine(EngineOptions options = {});
  /// Ends all waits, answers every call in flight, and closes the store.
  ~Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  // NOLINTBEGIN(performance-unnecessary-value-param): `caller` is moved, in dependent code.
  template <class Call, std::invocable<Response<typename Call::Reply>> Done>
  void call(Call command, Done done, Caller caller = {}) {
    submit(
        std::move(command), std::move(caller), [done = std::move(done)](Outcome&& outcome) mutable {
          using Typed = Result<typename Call::Reply>;
          auto* reply = std::get_if<typename Call::Reply>(&outcome.reply);
          done(Response<typename Call::Reply>{
              reply ? Typed{std::move(*reply)} : Typed{std::get<Refusal>(std::move(outcome.reply))},
              std::move(outcome.notices)});
        });
  }

  template <class Call>
  std::future<Response<typename Call::Reply>> call(Call command, Caller caller = {}) {
    auto promise = std::make_shared<std::promise<Response<typename Call::Reply>>>();
    auto future = promise->get_future();
    call(
        std::move(command), [promise](auto response) { promise->set_value(std::move(response)); },
        std::move(caller));
    return future;
  }

  // NOLINTEND(performance-unnecessary-value-param)

  /// Calls `on_event` with each event after `sequence`, in order, on a thread of its own, which
  /// ends with the engine or when it is destroyed. Events are read from the disk, so `on_event` may
  /// take its time.
  [[nodiscard]] std::jthread subscribe(std::uint64_t sequence,
                                       std::function<void(const LogEntry&)> on_event);

  /// For transports, which know a command's type only when they run.
  void submit(Command command, Caller caller, std::function<void(Outcome&&)> done);

  /// Tells the engine that an agent's lasting connection has opened or closed. Its owner counts as
  /// present while it is open, and as gone a minute after. Closing any session, even none, also
  /// ends the waits that nobody listens to.
  void open_session(SessionId session);
  void close_session(SessionId session);

 private:
  /// Lets subscriptions outlive the engine.
  struct Gate;

  std::unique_ptr<actors::Reception> reception_;
  std::shared_ptr<Gate> gate_;
};

}  // namespace dibs
