#pragma once

#include "tests/model/dice.hpp"

namespace dibs::test {

/// The first two have stdio connections, and keep out of plans.
const std::vector<std::string>& model_agents();
const std::vector<std::string>& model_plans();

Command random_intent_call(Dice& dice, const NaiveIntents& model);
Command random_plan_call(Dice& dice);

}  // namespace dibs::test
