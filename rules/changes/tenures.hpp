#pragma once

#include "messages/intents/values.hpp"
#include "rules/changes/scope.hpp"
#include "rules/paths/path_set.hpp"

namespace dibs::rules {

/// A stretch of time for which an intent held some files above level 1.
struct Tenure {
  IntentRef intent;
  Instant from;
  Instant until;
  PathSet paths;
};

/// Empty for an intent that was never granted.
inline std::vector<Tenure> tenures_of(const IntentRef& intent) {
  std::vector<Tenure> tenures;
  if (!intent->granted_at) return tenures;
  const auto add = [&](const Files& files, Instant until) {
    tenures.push_back({intent, tenures.empty() ? *intent->granted_at : tenures.back().until, until,
                       PathSet{scope_of(files).allowed_files}});
  };
  for (const EarlierFiles& earlier : intent->earlier_files) add(earlier.files, earlier.until);
  add(intent->files, intent->closed_at.value_or(never));
  return tenures;
}

}  // namespace dibs::rules
