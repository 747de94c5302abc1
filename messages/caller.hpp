#pragma once

#include <boost/describe/class.hpp>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>

#include "messages/identity.hpp"
#include "messages/ids.hpp"

namespace dibs {

/// Recognises a repeated call. A slot remembers one call, so a sender that reuses its slots costs
/// no more memory than it has calls in flight.
struct RetryKey {
  std::uint64_t slot{};
  std::uint64_t call{};
};
BOOST_DESCRIBE_STRUCT(RetryKey, (), (slot, call))

/// A caller that may be on another machine. Its token limits it, and its worktree is out of reach.
struct Visitor {
  /// The one name that it may act under. Empty if it may only read.
  std::string agent;
  /// Tells its worktree from all others.
  std::string place;
  /// The top of its worktree, if it has said.
  std::string top;

  /// Its own name, or one such as `NAME/tests` for a sub-agent.
  [[nodiscard]] bool may_act_as(std::string_view name) const {
    return !agent.empty() && name.substr(0, name.find('/')) == agent;
  }
};

/// What a transport knows of a call's sender. An embedding program can leave all of it out.
struct Caller {
  /// The top of the caller's worktree; by default, the engine's.
  std::shared_ptr<const std::filesystem::path> worktree;
  std::optional<SessionId> session;
  /// Stands in for a `request_id` that the command lacks.
  std::optional<RetryKey> retry;
  /// Stopped once nobody listens for the reply, so that a wait no longer takes what it waits for.
  std::stop_token listening;
  /// Told how many files a long analysis has parsed, of how many. It is called on several threads.
  std::function<void(std::size_t done, std::size_t all)> progress;
  /// Set by the engine, from `worktree`.
  std::uint64_t worktree_key = 0;
  std::shared_ptr<const Checkout> checkout;
  /// Set by the engine, if a hook announced the call.
  Identity identity;
  std::shared_ptr<const Visitor> visitor;

  [[nodiscard]] bool may_act_as(std::string_view agent) const {
    return !visitor || visitor->may_act_as(agent);
  }
};

}  // namespace dibs
