#pragma once

#include <mutex>

#include "analysis/facts/language.hpp"
#include "persistence/keepsakes.hpp"
#include "rules/hash_map.hpp"

namespace dibs::analysis {

/// Facts by content, for all worktrees: in memory while some project uses them, and in the store
/// for good. Equal content so gives the same pointer. Safe on any thread.
class FactCache {
 public:
  explicit FactCache(const persistence::Keepsakes& keepsakes) : keepsakes_(keepsakes) {}

  /// `language` is null for a configuration file. Null if the facts are not known.
  FactsRef find(const Language* language, const std::string& blob);
  FactsRef add(const Language* language, const std::string& blob, Facts facts);

 private:
  FactsRef share(const std::string& key, Facts facts);

  const persistence::Keepsakes& keepsakes_;
  std::mutex mutex_;
  StringMap<std::weak_ptr<const Facts>> in_use_;
  std::size_t sweep_at_ = 0;
};

}  // namespace dibs::analysis
