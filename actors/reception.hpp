#pragma once

#include "actors/changes/desk.hpp"
#include "actors/core/core.hpp"
#include "actors/guards/guards.hpp"
#include "actors/readers/feed.hpp"
#include "actors/readers/readers.hpp"

namespace dibs::actors {

/// A call's way in: it is admitted, and handed to the part that answers its kind. Safe on any
/// thread.
class Reception {
 public:
  explicit Reception(EngineOptions options);

  void submit(const rules::RequestRef& request);

  void open_session(SessionId session);
  void close_session(SessionId session);

  /// Returns once every call is answered and every actor has ended.
  void stop();

 private:
  /// Says whether its sections are still to be qualified.
  [[nodiscard]] Result<bool> admit(rules::Request& request);

  /// Before the core, whose journal wakes it from the start.
  Feed feed_{core_};
  Core core_;
  std::optional<Readers> readers_{std::in_place, core_};
  std::optional<Desk> desk_{std::in_place, core_};
  std::optional<Guards> guards_{std::in_place, core_, *desk_};
};

}  // namespace dibs::actors
