#pragma once

#include <boost/asio/steady_timer.hpp>

#include "transports/server/adapter.hpp"

namespace dibs::server {

/// Tells MCP clients that their resources may have changed: once on subscribing, and after each
/// burst of events. A peer that is behind is told when it has caught up, so nothing piles up for
/// it. Use it on the loop's thread only.
class Subscribers {
 public:
  /// `engine` turns null when the server stops.
  Subscribers(actors::Loop& loop, Engine* const& engine)
      : loop_(loop), engine_(engine), pause_(loop.io()) {}

  void take(const std::shared_ptr<Peer>& peer, std::uint16_t slot, mcp::Subscription subscription);
  void cancel(const Peer& peer, const std::string& request_id);
  void drop(const Peer& peer);

 private:
  struct Subscriber {
    std::shared_ptr<Peer> peer;
    std::uint16_t slot;
    mcp::Subscription subscription;
    bool is_owed = false;
  };

  void end(const Peer& peer, const std::function<bool(const mcp::Subscription&)>& is_ended);
  void tell();
  void watch();

  actors::Loop& loop_;
  Engine* const& engine_;
  boost::asio::steady_timer pause_;
  std::vector<Subscriber> subscribers_;
  std::uint64_t position_ = 0;
  bool is_watching_ = false;
};

}  // namespace dibs::server
