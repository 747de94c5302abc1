#pragma once

#include <boost/asio/io_context.hpp>

#include <memory>

namespace caf {
class actor_system;
class actor_system_config;
}  // namespace caf

namespace dibs::server {

/// One thread that serves the sockets and runs every actor. A call then crosses threads only to
/// reach the journal and come back, and wake-ups are most of what a lone call costs.
class Loop {
 public:
  Loop();
  /// Waits for the actors to end, then abandons whatever the sockets were doing.
  ~Loop();

  boost::asio::io_context& io() { return io_; }
  caf::actor_system& actors() { return *system_; }

  /// Runs `work` on the loop's thread and waits for it, passing on what it throws.
  void run(const std::function<void()>& work);

 private:
  boost::asio::io_context io_{1};
  std::unique_ptr<caf::actor_system_config> config_;
  std::unique_ptr<caf::actor_system> system_;
};

}  // namespace dibs::server
