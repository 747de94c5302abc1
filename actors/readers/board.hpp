#pragma once

#include "actors/core/engine_port.hpp"

/// The views of messages/board.hpp. They are put together on a worker, so that claims go on
/// meanwhile.
namespace dibs::actors {

bool is_for_board(const Command& command);

Reply answer_board(const Command& command, Core& core, EnginePort& engine);

}  // namespace dibs::actors
