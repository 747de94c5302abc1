#include "actors/core/plan_actor.hpp"

#include <caf/actor_system.hpp>

#include "actors/core/strict_actor.hpp"

namespace dibs::actors {
namespace {

class PlanActor final : public StrictActor {
 public:
  PlanActor(caf::actor_config& config, rules::Roster* roster)
      : StrictActor(config), plan_(*roster) {}

  caf::behavior make_behavior() override {
    return {[this](const rules::PlanErrand& errand) {
      errand(plan_);
      send(caf::actor_cast<caf::actor>(current_sender()), ErrandDone::value);
    }};
  }

 private:
  rules::LivePlan plan_;
};

}  // namespace

caf::actor spawn_plan(caf::actor_system& system, rules::Roster& roster) {
  return system.spawn<PlanActor, caf::lazy_init + caf::hidden>(&roster);
}

}  // namespace dibs::actors
