#pragma once

#include "messages/changes/values.hpp"
#include "rules/paths/path_set.hpp"

namespace dibs::rules {

/// Both allowed lists.
std::vector<std::string> allowed_paths(const Scope& scope);

/// Where a change may edit. What is forbidden stays so even where it is allowed.
class Bounds {
 public:
  Bounds(const Scope& scope, const Settings& settings)
      : allowed_(allowed_paths(scope)),
        forbidden_(scope.forbidden),
        always_forbidden_(settings.forbidden) {}

  [[nodiscard]] bool allows(std::string_view file) const { return allowed_.covers(file); }
  [[nodiscard]] bool forbids(std::string_view file) const {
    return forbidden_.covers(file) || always_forbidden_.covers(file);
  }

 private:
  PathSet allowed_;
  PathSet forbidden_;
  PathSet always_forbidden_;
};

/// What it takes to claim a scope: level 3 entries, after those that an intent `has` already.
Files entries_for(const Scope& scope, Files has = {});

/// The entries above level 1.
Scope scope_of(const Files& files);

/// Whether `outer` repeats every allowed entry of `inner`.
bool repeats_all_of(const Scope& outer, const Scope& inner);

/// Nothing is dropped, but for a forbidden entry that `more` allows in so many words.
Scope widened(Scope scope, const Scope& more);

}  // namespace dibs::rules
