#include "rules/roster.hpp"

#include <utility>

namespace dibs::rules {

void Roster::connect(SessionId session) {
  const std::lock_guard lock{mutex_};
  ++sessions_[session].connections;
}

void Roster::disconnect(SessionId session, Instant now) {
  const std::lock_guard lock{mutex_};
  Session* known = find_in(sessions_, session);
  if (known == nullptr || known->connections == 0) return;
  --known->connections;
  known->closed_at = now;
  forget_if_unused(session);
}

bool Roster::is_connected(SessionId session) const {
  const std::lock_guard lock{mutex_};
  const Session* known = find_in(sessions_, session);
  return known != nullptr && known->connections > 0;
}

void Roster::forget_if_unused(SessionId session) {
  const Session& known = sessions_.at(session);
  if (known.connections == 0 && known.agents == 0) sessions_.erase(session);
}

void Roster::attach(Agent& agent, std::optional<SessionId> session, Instant now) {
  if (session) {
    Session& known = sessions_[*session];
    ++known.agents;
    // Whether or not it is open at this moment, it was in use just now.
    known.closed_at = now;
  }
  if (const auto former = std::exchange(agent.session, session)) {
    --sessions_.at(*former).agents;
    forget_if_unused(*former);
  }
}

void Roster::hear(Agent& agent, std::optional<SessionId> session, Instant now) {
  agent.last_call = now;
  // A passing call from elsewhere must not outweigh a connection that is still open.
  const bool is_connected = agent.session && sessions_.at(*agent.session).connections > 0;
  if (!is_connected) attach(agent, session, now);
}

void Roster::enrol(const std::string& agent, std::optional<SessionId> session, Instant now) {
  const std::lock_guard lock{mutex_};
  Agent& known = agents_[agent];
  ++known.enrolments;
  hear(known, session, now);
}

void Roster::keep_track_of(const std::string& agent, Instant now) {
  const std::lock_guard lock{mutex_};
  Agent& known = agents_[agent];
  const Instant* recalled = find_in(recalled_, agent);
  if (known.enrolments++ == 0) known.last_call = recalled == nullptr ? now : *recalled;
}

std::vector<LastCall> Roster::last_calls() const {
  const std::lock_guard lock{mutex_};
  std::vector<LastCall> calls;
  for (const auto& [name, agent] : agents_) {
    if (agent.enrolments > 0 && !agent.session) calls.push_back({name, agent.last_call});
  }
  return calls;
}

void Roster::recall(const std::vector<LastCall>& last_calls) {
  const std::lock_guard lock{mutex_};
  for (const auto& [agent, at] : last_calls) recalled_[agent] = at;
}

void Roster::restore(const std::string& agent, std::optional<SessionId> session, Instant now) {
  const std::lock_guard lock{mutex_};
  Agent& known = agents_.at(agent);
  const Instant* recalled = find_in(recalled_, agent);
  hear(known, recalled == nullptr ? session : std::nullopt, recalled == nullptr ? now : *recalled);
}

void Roster::dismiss(const std::string& agent, Instant now) {
  const std::lock_guard lock{mutex_};
  const auto forget = [&](const std::string& name) {
    attach(agents_.at(name), std::nullopt, now);
    agents_.erase(name);
  };
  Agent& known = agents_.at(agent);
  if (--known.enrolments > 0) return;
  if (known.notices.empty()) return forget(agent);

  known.last_call = now;
  lingering_.emplace_back(now, agent);
  for (; lingering_.front().first + gone_after_silence <= now; lingering_.pop_front()) {
    const std::string& name = lingering_.front().second;
    const Agent* old = find_in(agents_, name);
    if (old != nullptr && old->enrolments == 0 && old->last_call + gone_after_silence <= now) {
      forget(name);
    }
  }
}

void Roster::heard_from(const std::string& agent, std::optional<SessionId> session, Instant now) {
  const std::lock_guard lock{mutex_};
  Agent* known = find_in(agents_, agent);
  recalled_.erase(agent);
  if (known != nullptr && known->enrolments > 0) hear(*known, session, now);
}

Instant Roster::gone_at(const std::string& agent, Instant if_untracked) const {
  const std::lock_guard lock{mutex_};
  const Agent* known = find_in(agents_, agent);
  if (known == nullptr || known->enrolments == 0) return if_untracked;
  if (!known->session) return known->last_call + gone_after_silence;
  const Session& session = sessions_.at(*known->session);
  return session.connections > 0 ? never : session.closed_at + gone_after_closing;
}

void Roster::notify(const std::string& agent, Notice notice) {
  const std::lock_guard lock{mutex_};
  Agent* known = find_in(agents_, agent);
  if (known == nullptr) return;
  auto& notices = known->notices;
  std::erase_if(notices, [&](const Notice& old) {
    return old.kind == notice.kind && old.intent_id == notice.intent_id;
  });
  if (notices.size() == limits::inner_list_items) notices.erase(notices.begin());
  notices.push_back(std::move(notice));
}

void Roster::retract(const std::string& agent, IntentId intent) {
  const std::lock_guard lock{mutex_};
  if (Agent* known = find_in(agents_, agent)) {
    std::erase_if(known->notices, [&](const Notice& notice) { return notice.intent_id == intent; });
  }
}

std::vector<Notice> Roster::take_notices(const std::string& agent) {
  const std::lock_guard lock{mutex_};
  Agent* known = find_in(agents_, agent);
  if (known == nullptr) return {};
  std::vector<Notice> notices = std::exchange(known->notices, {});
  if (known->enrolments == 0) {
    attach(*known, std::nullopt, {});
    agents_.erase(agent);
  }
  return notices;
}

bool Roster::is_own_channel(const std::string& agent, std::optional<SessionId> session) const {
  const std::lock_guard lock{mutex_};
  const Agent* known = find_in(agents_, agent);
  return known != nullptr && known->session == session;
}

}  // namespace dibs::rules
