#pragma once

#include <functional>
#include <memory>

namespace boost::asio {
class io_context;
}
namespace caf {
class actor_system;
class actor_system_config;
}  // namespace caf

namespace dibs::actors {

/// A CAF system whose actors all run on the thread of one Asio context, which can serve sockets
/// too. Thread wake-ups are most of what a call costs, and this leaves only those of the journal.
/// It has no CAF timers: the engine keeps its own.
class Loop {
 public:
  Loop();
  /// Waits for the actors to end.
  ~Loop();

  /// Null if `system` is not a loop's.
  static Loop* of(caf::actor_system& system);

  boost::asio::io_context& io() { return *io_; }
  caf::actor_system& actors() { return *system_; }

  /// Runs `work` on the loop's thread, after what is waiting there.
  void post(std::function<void()> work);

  /// Runs `work` on the loop's thread and waits for it, passing on what it throws.
  void run(const std::function<void()>& work);

 private:
  std::unique_ptr<boost::asio::io_context> io_;
  std::unique_ptr<caf::actor_system_config> config_;
  std::unique_ptr<caf::actor_system> system_;
};

}  // namespace dibs::actors
