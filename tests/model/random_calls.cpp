#include "tests/model/random_calls.hpp"

namespace dibs::test {
namespace {

IntentId random_id(Dice& dice, const NaiveIntents& model) {
  std::vector<IntentId> live;
  for (const auto& record : model.records()) {
    if (is_live(record.status) && !record.is_deleted) live.push_back(record.id);
  }
  if (!live.empty() && !dice.one_in(8)) return dice.pick(live);
  return {static_cast<std::uint64_t>(dice.below(model.records().size() + 2))};
}

std::string plan_agent(Dice& dice) {
  return model_agents()[2 + dice.below(3)];
}

std::string task_id(Dice& dice) {
  return "t" + std::to_string(dice.below(9));
}

std::string task_name(Dice& dice) {
  return "n" + std::to_string(dice.below(14));
}

/// Each field is there one time in `rarity`.
TaskFields random_fields(Dice& dice, std::size_t rarity) {
  std::vector<std::string> dependencies(dice.below(3));
  for (std::string& dependency : dependencies)
    dependency = dice.one_in(5) ? task_name(dice) : task_id(dice);
  return {.name = dice.maybe(rarity, task_name(dice)),
          .priority = dice.maybe(rarity, static_cast<TaskPriority>(dice.below(4))),
          .assigned_to = dice.maybe(3 * rarity, dice.one_in(3) ? "" : plan_agent(dice)),
          .estimated_time = dice.maybe(rarity, dice.pick<double>({0, 1, 2, 30})),
          .dependencies = dice.maybe(rarity, dependencies),
          .files = dice.maybe(rarity, dice.files()),
          .result = dice.maybe(3 * rarity, std::string{"a note"})};
}

TaskFields new_task(Dice& dice, std::string id) {
  TaskFields fields = random_fields(dice, 2);
  fields.id = std::move(id);
  fields.name = task_name(dice);
  fields.status =
      dice.maybe(5, dice.pick<TaskStatus>({TaskStatus::blocked, TaskStatus::completed,
                                           TaskStatus::completed, TaskStatus::cancelled}));
  return fields;
}

}  // namespace

const std::vector<std::string>& model_agents() {
  static const std::vector<std::string> agents{"ann", "bob", "cy", "dee", "eve"};
  return agents;
}

const std::vector<std::string>& model_plans() {
  static const std::vector<std::string> plans{"p", "q"};
  return plans;
}

Command random_intent_call(Dice& dice, const NaiveIntents& model) {
  const std::string agent = dice.pick(model_agents());
  const std::string environment = dice.one_in(6) ? "other" : default_environment;
  const IntentId id = random_id(dice, model);
  const bool is_known = id && id.value <= model.records().size();
  const std::string closer =
      is_known && !dice.one_in(5) ? model.records()[id.value - 1].claimed_by : agent;
  const int priority = dice.pick<int>({1, 4, 5, 5, 5, 6, 10});
  const double minutes = dice.pick<double>({0.5, 2, 7, 45});
  switch (dice.below(20)) {
    case 0:
    case 1:
      return UpdateIntent{.id = id,
                          .files = dice.maybe(2, dice.files()),
                          .priority = dice.maybe(2, priority),
                          .auto_expire = dice.maybe(4, dice.one_in(2)),
                          .max_auto_expire_minutes = dice.maybe(4, minutes)};
    case 2: return GetIntent{id};
    case 3: return WaitForIntent{id, 0};
    case 4: return GetBlocked{id};
    case 5:
      return CheckOverlap{dice.files(), environment, dice.maybe(2, id), dice.maybe(2, agent),
                          dice.maybe(2, priority)};
    case 6: return DeleteIntent{id};
    case 7:
    case 8:
    case 9: return CancelIntent{id, closer, dice.one_in(4)};
    case 10:
    case 11:
    case 12: return CompleteIntent{id, closer, dice.one_in(4)};
    default:
      return CreateIntent{.files = dice.files(),
                          .description = "work",
                          .claimed_by = agent,
                          .environment_id = environment,
                          .priority = priority,
                          .auto_expire = dice.one_in(3),
                          .max_auto_expire_minutes = minutes,
                          .on_conflict = dice.one_in(6) ? OnConflict::fail : OnConflict::queue};
  }
}

Command random_plan_call(Dice& dice) {
  const std::string plan = model_plans()[dice.one_in(4) ? 1 : 0];
  const int kind = dice.below(100);
  if (kind < 8) {
    CreatePlan create{.name = "plan",
                      .plan_id = plan,
                      .environment_id = dice.one_in(3) ? "other" : default_environment};
    for (int count = dice.below(8); count > 0; --count)
      create.tasks.push_back(new_task(dice, "t" + std::to_string(count)));
    return create;
  }
  if (kind < 9) return DeletePlan{plan};
  if (kind < 12)
    return UpdatePlan{
        .plan_id = plan,
        .status = dice.pick<PlanStatus>({PlanStatus::pending, PlanStatus::in_progress,
                                         PlanStatus::in_progress, PlanStatus::failed})};
  if (kind < 24) {
    AddTask add{plan, new_task(dice, task_id(dice))};
    if (dice.one_in(5))
      std::tie(add.task.status, add.task.assigned_to) =
          std::pair{TaskStatus::in_progress, plan_agent(dice)};
    return add;
  }
  if (kind < 55)
    return ClaimNext{plan, plan_agent(dice), dice.maybe(5, task_id(dice)), 0, dice.one_in(2), 2};
  UpdateTask update{plan, task_id(dice), random_fields(dice, 10), dice.maybe(1, plan_agent(dice)),
                    dice.one_in(4)};
  if (dice.one_in(8)) update.agent_id.reset();
  if (dice.one_in(3))
    update.task.status = static_cast<TaskStatus>(dice.below(6));
  else if (!dice.one_in(4))
    update.task.status = dice.one_in(3) ? TaskStatus::pending : TaskStatus::completed;
  return update;
}

}  // namespace dibs::test
