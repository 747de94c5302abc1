#include "actors/engine.hpp"

#include "actors/core.hpp"

namespace dibs {

Engine::Engine(EngineOptions options) : core_(std::make_unique<actors::Core>(std::move(options))) {}

Engine::~Engine() {
  core_->stop();
}

void Engine::submit(Command command, Caller caller, std::function<void(Outcome)> done) {
  core_->submit(std::make_shared<rules::Request>(
      rules::Request{std::move(command), std::move(caller), std::move(done)}));
}

void Engine::open_session(SessionId session) {
  core_->commons().roster.connect(session);
}

void Engine::close_session(SessionId session) {
  core_->close_session(session);
}

}  // namespace dibs
