#pragma once

#include "messages/intents/values.hpp"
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
    std::vector<std::string> paths;
    for (const FileEntry& entry : files) {
      if (entry.intent_level > level::read) paths.push_back(entry.file_path);
    }
    tenures.push_back({intent, tenures.empty() ? *intent->granted_at : tenures.back().until, until,
                       PathSet{std::move(paths)}});
  };
  for (const EarlierFiles& earlier : intent->earlier_files) add(earlier.files, earlier.until);
  add(intent->files, intent->closed_at.value_or(never));
  return tenures;
}

}  // namespace dibs::rules
