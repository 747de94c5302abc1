#pragma once

#include "bench/process.hpp"
#include "bench/wire.hpp"

namespace dibs::bench {

/// A redis-server on loopback that syncs every write before it replies.
class Redis {
 public:
  explicit Redis(const Scratch& scratch);

  /// A connection that reads Redis's replies. Its `request` and `judge` are left to the caller.
  Wire connect();

  /// Returns the script's hash, for EVALSHA.
  std::string load_script(std::string_view lua);

  [[nodiscard]] pid_t id() const { return server_.id(); }
  void close_connections() { sockets_.clear(); }

 private:
  int port_ = free_port();
  Process server_;
  std::vector<Descriptor> sockets_;
};

std::string redis_command(const std::vector<std::string_view>& words);

}  // namespace dibs::bench
