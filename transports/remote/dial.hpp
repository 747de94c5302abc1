#pragma once

#include <functional>

#include "persistence/descriptor.hpp"
#include "transports/client/remote_settings.hpp"

namespace dibs::remote {

/// Opens a link to the server, calls `on_ready`, and relays between it and `socket` until either
/// ends. Throws with the cause if it gets no link within ten seconds.
void relay(const client::RemoteServer& server, Descriptor socket,
           const std::function<void()>& on_ready);

}  // namespace dibs::remote
