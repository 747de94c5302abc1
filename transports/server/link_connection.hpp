#pragma once

#include "transports/frames.hpp"
#include "transports/server/connection.hpp"
#include "transports/visitor_tokens.hpp"

namespace dibs::server {

struct LinkTerms {
  /// Set for a link from another machine. It ends when that is revoked.
  std::optional<VisitorToken> token;
  /// Takes each frame that is about the server itself, and returns the bytes of its answer.
  std::function<std::string(const frames::Header&)> command;
  std::function<void()> on_close;
};

/// Serves the frames of one `dibs` command or bridge, until it hangs up.
void serve_link(Connections& all, Socket socket, LinkTerms terms);

}  // namespace dibs::server
