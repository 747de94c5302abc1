#pragma once

#include "messages/board.hpp"
#include "messages/events.hpp"
#include "rules/hash_map.hpp"

namespace dibs::rules {

/// Adds up what each file has cost each agent. A wait for several files counts in full for each.
class ContentionTally {
 public:
  void add_wait(const IntentRecord& intent, Instant now);
  void add_denial(const EditDenied& denial);

  [[nodiscard]] Contention worst(std::size_t most) const;

 private:
  void add(const std::string& agent, const std::vector<std::string>& files, const Delay& delay);

  StringMap<StringMap<Delay>> by_file_;
  StringMap<Delay> by_agent_;
};

}  // namespace dibs::rules
