#pragma once

#include "messages/log.hpp"
#include "persistence/history.hpp"

namespace dibs::actors {

/// The next events that pass the call's filter. A page may be empty and yet not be the last.
LogPage page_of_log(persistence::History& history, const ReadLog& call);

}  // namespace dibs::actors
