#pragma once

#include "actors/engine.hpp"
#include "bench/workload.hpp"

namespace dibs::bench {

/// An engine on a fresh store.
EngineOptions engine_options(const Scratch& scratch);

/// Drives the load through `Engine::call` with callbacks.
Figures run_embedded(Engine& engine, const Load& load);

/// Lets the store finish with what was loaded, so that a measurement does not pay for its set-up.
void rest(Engine& engine);

/// Makes `count` calls, a few hundred at a time, and throws if one is refused.
void call_many(Engine& engine, std::size_t count,
               const std::function<Command(std::size_t)>& command);

/// Has a thousand agents hold `count` three-file intents, on paths that no workload wants.
void hold_many(Engine& engine, std::size_t count);

/// The same for a store that is not open, in a process of its own.
void hold_many(const EngineOptions& options, std::size_t count);

}  // namespace dibs::bench
