#pragma once

#include <map>
#include <set>

#include <utility>
#include "rules/request.hpp"

namespace dibs::rules {

/// Calls that wait for something named by a `Key`, each until its deadline, in order of arrival.
template <class Key>
class Parked {
 public:
  void park(const Key& key, RequestRef request, Instant deadline) {
    const Ticket ticket{key, ++arrivals_};
    calls_.emplace(ticket, Call{std::move(request), deadline});
    deadlines_.emplace(deadline, ticket);
  }

  [[nodiscard]] bool has_any(const Key& key) const {
    const auto first = calls_.lower_bound({key, 0});
    return first != calls_.end() && first->first.first == key;
  }

  /// The first call on `key` that someone who may act as `agent` still listens to, or null.
  [[nodiscard]] RequestRef first_listening(const Key& key, std::string_view agent) const {
    for (auto it = calls_.lower_bound({key, 0}); it != calls_.end() && it->first.first == key;
         ++it) {
      if (const Caller& caller = it->second.request->caller;
          !caller.listening.stop_requested() && caller.may_act_as(agent))
        return it->second.request;
    }
    return nullptr;
  }

  /// Tells one call from the others on its key. Later calls have higher ones.
  using Arrival = std::uint64_t;

  /// The call on `key` that came next after `arrival`, which is moved on to it; or null.
  RequestRef next_after(const Key& key, Arrival& arrival) const {
    const auto next = calls_.upper_bound({key, arrival});
    if (next == calls_.end() || next->first.first != key) return nullptr;
    arrival = next->first.second;
    return next->second.request;
  }

  void remove(const Key& key, Arrival arrival) { take(calls_.find({key, arrival})); }

  /// Removes and returns the first call on `key`, or null.
  RequestRef take_first(const Key& key) {
    return has_any(key) ? take(calls_.lower_bound({key, 0})) : nullptr;
  }

  /// Makes the calls due that nobody listens to.
  void abandon_unheard() {
    for (auto& [ticket, call] : calls_) {
      if (!call.request->caller.listening.stop_requested()) continue;
      deadlines_.erase({std::exchange(call.deadline, Instant{}), ticket});
      deadlines_.emplace(call.deadline, ticket);
    }
  }

  /// Removes and returns a call whose deadline has come, or null.
  RequestRef take_due(Instant now) {
    if (deadlines_.empty() || deadlines_.begin()->first > now) return nullptr;
    return take(calls_.find(deadlines_.begin()->second));
  }

  [[nodiscard]] bool empty() const { return calls_.empty(); }
  [[nodiscard]] Instant next_deadline() const {
    return empty() ? never : deadlines_.begin()->first;
  }

 private:
  using Ticket = std::pair<Key, std::uint64_t>;
  struct Call {
    RequestRef request;
    Instant deadline;
  };

  RequestRef take(typename std::map<Ticket, Call>::iterator call) {
    deadlines_.erase({call->second.deadline, call->first});
    return std::move(calls_.extract(call).mapped().request);
  }

  std::map<Ticket, Call> calls_;
  std::set<std::pair<Instant, Ticket>> deadlines_;
  std::uint64_t arrivals_ = 0;
};

}  // namespace dibs::rules
