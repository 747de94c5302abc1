#include "actors/engine.hpp"

#include <condition_variable>

#include "actors/reception.hpp"

namespace dibs {

struct Engine::Gate {
  std::recursive_mutex mutex;
  std::condition_variable_any changed;
  Engine* engine = nullptr;

  /// Empty once the engine or the subscription has ended, or the store has failed.
  static std::optional<LogPage> read(const std::shared_ptr<Gate>& gate, std::uint64_t after,
                                     const std::stop_token& stop) {
    std::unique_lock lock{gate->mutex};
    if (gate->engine == nullptr) return std::nullopt;
    const auto reply = std::make_shared<std::optional<Reply>>();
    gate->engine->submit(ReadLog{static_cast<double>(after), {}, limits::wait_seconds},
                         {.listening = stop}, [gate, reply](Outcome outcome) {
                           const std::lock_guard answering{gate->mutex};
                           *reply = std::move(outcome.reply);
                           gate->changed.notify_all();
                         });
    if (!gate->changed.wait(lock, stop, [&] { return reply->has_value(); })) return std::nullopt;
    Reply answer = std::move(*reply).value_or(Reply{});
    if (auto* page = std::get_if<LogPage>(&answer)) return std::move(*page);
    if (std::get<Refusal>(answer).code != Code::busy) return std::nullopt;
    gate->changed.wait_for(lock, stop, std::chrono::milliseconds{100}, [] { return false; });
    return LogPage{.after = after};
  }
};

Engine::Engine(EngineOptions options)
    : reception_(std::make_unique<actors::Reception>(std::move(options))),
      gate_(std::make_shared<Gate>()) {
  gate_->engine = this;
}

Engine::~Engine() {
  std::unique_lock lock{gate_->mutex};
  gate_->engine = nullptr;
  lock.unlock();
  reception_->stop();
}

std::jthread Engine::subscribe(std::uint64_t sequence,
                               std::function<void(const LogEntry&)> on_event) {
  return std::jthread{[gate = gate_, sequence,
                       on_event = std::move(on_event)](const std::stop_token& stop) mutable {
    while (const auto page =
               stop.stop_requested() ? std::nullopt : Gate::read(gate, sequence, stop)) {
      for (const LogEntry& event : page->events) {
        if (!stop.stop_requested()) on_event(event);
      }
      sequence = page->after;
    }
  }};
}

void Engine::submit(Command command, Caller caller, std::function<void(Outcome&&)> done) {
  reception_->submit(
      std::make_shared<rules::Request>(std::move(command), std::move(caller), std::move(done)));
}

void Engine::open_session(SessionId session) {
  reception_->open_session(session);
}

void Engine::close_session(SessionId session) {
  reception_->close_session(session);
}

}  // namespace dibs
