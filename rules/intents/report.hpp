#pragma once

#include "rules/intents/blocking.hpp"

/// Turns live state into the values that replies carry.
namespace dibs::rules {

/// What replies show as `ownerGone`.
std::optional<bool> gone_mark(const Intent& intent, const Roster& roster, Instant now);

/// The intent as callers see it at `now`.
Intent present(const Intent& intent, const Roster& roster, Instant now);

/// All but the message. `files` are those that were surveyed.
Overlap overlap_of(const Ledger& ledger, const Roster& roster, const Files& files,
                   const Findings& findings, Instant now);

/// The files to blame for a wait. For a directory or pattern, they are those of its blockers.
std::vector<std::string> contested_paths(const Ledger& ledger, const Files& files,
                                         const Findings& findings);

/// One page of `waiters`, which are in rank order.
Result<IntentPage> page_of_waiters(const Ledger& ledger, const Roster& roster,
                                   std::span<const Rank> waiters, const GetBlocked& call,
                                   Instant now);

HeldFilePage page_of_held_files(const Ledger& ledger, const GetHeldFiles& call);

}  // namespace dibs::rules
