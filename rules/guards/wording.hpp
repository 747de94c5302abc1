#pragma once

#include <span>

#include "messages/intents/values.hpp"

/// What the guards tell agents and people. Others' text is made printable, as it reaches terminals.
namespace dibs::rules {

struct HeldPath {
  std::string path;
  Intent holder;
};

std::string edit_denied(std::span<const HeldPath> files);
std::string commit_refused(std::span<const HeldPath> files);
std::string changed_by_command(std::span<const HeldPath> files, bool is_certain);
std::string outside_scope(const std::string& path, IntentId change, bool is_forbidden);
std::string changing_elsewhere(const std::string& path, const IntentRecord& holder);
std::string gave_way(const Intent& claim);
std::string merge_first(std::span<const Behind> files);

}  // namespace dibs::rules
