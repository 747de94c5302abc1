#include "analysis/facts/fact_cache.hpp"

#include <fmt/core.h>

#include "messages/text.hpp"
#include "persistence/codec.hpp"

namespace dibs::analysis {
namespace {

/// Facts are good for one grammar, query and list of gaps.
std::string key_of(const Language* language, const std::string& blob) {
  static const auto prefixes = [] {
    std::vector<std::string> all;
    for (const Language& each : all_languages()) {
      std::string recipe = fmt::format("{} {} {}", facts_version, each.key, each.query);
      for (const GrammarGap& gap : each.gaps) recipe.append(gap.pattern).append(gap.replacement);
      all.push_back(short_digest(recipe).substr(0, 8));
    }
    return all;
  }();
  return language == nullptr ? blob : prefixes[language - all_languages().data()] + blob;
}

}  // namespace

FactsRef FactCache::find(const Language* language, const std::string& blob) {
  const std::string key = key_of(language, blob);
  {
    const std::lock_guard lock{mutex_};
    const auto* known = find_in(in_use_, key);
    if (FactsRef facts = known == nullptr ? nullptr : known->lock()) return facts;
  }
  const auto stored = keepsakes_.get(persistence::Keepsake::facts, key);
  return stored ? share(key, persistence::decode<Facts>(*stored)) : nullptr;
}

FactsRef FactCache::add(const Language* language, const std::string& blob, Facts facts) {
  const std::string key = key_of(language, blob);
  std::string bytes;
  keepsakes_.put(persistence::Keepsake::facts, key, persistence::encode(facts, bytes));
  return share(key, std::move(facts));
}

FactsRef FactCache::share(const std::string& key, Facts facts) {
  const std::lock_guard lock{mutex_};
  if (in_use_.size() > sweep_at_) {
    erase_if(in_use_, [](const auto& entry) { return entry.second.expired(); });
    sweep_at_ = 2 * in_use_.size() + 1000;
  }
  auto& slot = in_use_[key];
  FactsRef shared = slot.lock();
  if (!shared) slot = shared = std::make_shared<Facts>(std::move(facts));
  return shared;
}

}  // namespace dibs::analysis
