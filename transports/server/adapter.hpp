#pragma once

#include <map>
#include <memory>
#include <stop_token>

#include "actors/core/loop.hpp"
#include "actors/engine.hpp"
#include "transports/mcp/protocol.hpp"
#include "transports/server/metrics.hpp"

namespace dibs::server {

/// One connection, as the adapter sees it. Its methods are called on the loop's thread.
class Peer {
 public:
  virtual ~Peer() = default;

  /// Called once for each payload, with that payload's `slot`.
  virtual void respond(std::uint16_t slot, mcp::Response response) = 0;

  /// Sends a notification about a payload that is still to be answered.
  virtual void notify(std::string_view message) = 0;

  /// Whether it has yet to take all that it was sent.
  [[nodiscard]] virtual bool is_behind() const = 0;

  /// A call of this peer may now wait for long, so its hanging up has become worth knowing.
  virtual void watch_for_hang_up() {}

  /// The calls that may be waiting, by JSON-RPC id. Only the adapter touches it.
  std::multimap<std::string, std::stop_source> waits;
};

struct Delivery {
  std::shared_ptr<Peer> peer;
  std::uint16_t slot = 0;
  std::string payload;
  Caller caller;
  /// Absent for the socket.
  std::optional<mcp::Headers> headers;
  /// If set, the payload is just this tool's arguments, and the response just its reply, uncut.
  const tools::Tool* tool = nullptr;
};

/// The handle of the MCP adapter actor: JSON-RPC in, commands out. It knows no rule. The actor must
/// run on the thread that serves its peers.
class Adapter {
 public:
  Adapter(actors::Loop& loop, Engine& engine);
  ~Adapter();

  void deliver(Delivery delivery);
  /// These two are for the loop's thread. The second answers the peer in Prometheus's text format.
  Metrics& metrics();
  void report_metrics(std::shared_ptr<Peer> peer);
  void open_session(SessionId session);
  /// Stops the peer's waits, and closes its session if it has one.
  void hang_up(std::shared_ptr<Peer> peer, std::optional<SessionId> session);

  /// From now on the engine is left alone, and new payloads go unanswered: a bridge resends them to
  /// the next server. So do waits, if one `is_coming`. Call it on the loop's thread.
  void detach(bool is_coming);

  /// Returns once the actor has passed on every outcome that it was given.
  void flush();

 private:
  struct Handle;
  std::unique_ptr<Handle> handle_;
};

}  // namespace dibs::server
