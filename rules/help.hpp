#pragma once

#include "messages/changes/commands.hpp"

namespace dibs::rules {

/// The guide to a topic; the topics, if it is absent or unknown.
Guide guide_to(const Help& call);

}  // namespace dibs::rules
