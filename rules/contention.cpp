#include "rules/contention.hpp"

#include <algorithm>

namespace dibs::rules {
namespace {

void operator+=(Delay& total, const Delay& more) {
  total.waited_seconds += more.waited_seconds;
  total.waits += more.waits;
  total.denials += more.denials;
}

template <class T>
void keep_worst(std::vector<T>& items, std::string T::*name, std::size_t most) {
  std::ranges::sort(items, [&](const T& a, const T& b) {
    return std::tie(b.waited_seconds, b.denials, a.*name) <
           std::tie(a.waited_seconds, a.denials, b.*name);
  });
  items.resize(std::min(items.size(), most));
}

void list_agents(const StringMap<Delay>& delays, std::vector<AgentDelay>& agents,
                 std::size_t most) {
  for (const auto& [agent, delay] : delays) agents.push_back({delay, agent});
  keep_worst(agents, &AgentDelay::agent, most);
}

}  // namespace

void ContentionTally::add_wait(const IntentRecord& intent, Instant now) {
  const std::chrono::duration<double> waited =
      intent.granted_at.value_or(intent.closed_at.value_or(now)) - intent.created_at;
  add(intent.claimed_by, intent.contested, {std::max(waited.count(), 0.0), 1});
}

void ContentionTally::add_denial(const EditDenied& denial) {
  add(denial.agent, {denial.path}, {.denials = 1});
}

void ContentionTally::add(const std::string& agent, const std::vector<std::string>& files,
                          const Delay& delay) {
  by_agent_[agent] += delay;
  for (const std::string& file : files) by_file_[file][agent] += delay;
}

Contention ContentionTally::worst(std::size_t most) const {
  Contention contention;
  for (const auto& [path, delays] : by_file_) {
    FileDelay& file = contention.files.emplace_back(FileDelay{{}, path});
    for (const auto& [agent, delay] : delays) file += delay;
  }
  keep_worst(contention.files, &FileDelay::file_path, most);
  for (FileDelay& file : contention.files)
    list_agents(by_file_.at(file.file_path), file.agents, most);
  list_agents(by_agent_, contention.agents, most);
  return contention;
}

}  // namespace dibs::rules
