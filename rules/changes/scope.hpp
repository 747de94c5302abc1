#pragma once

#include "messages/changes/values.hpp"

namespace dibs::rules {

/// Both allowed lists.
std::vector<std::string> allowed_paths(const Scope& scope);

/// What it takes to claim a scope: level 3 entries, after those that an intent `has` already.
Files entries_for(const Scope& scope, Files has = {});

/// The entries above level 1.
Scope scope_of(const Files& files);

/// Whether `outer` repeats every allowed entry of `inner`.
bool repeats_all_of(const Scope& outer, const Scope& inner);

/// Nothing is dropped, but for a forbidden entry that `more` allows in so many words.
Scope widened(Scope scope, const Scope& more);

}  // namespace dibs::rules
