#pragma once

#include "tests/model/naive_intents.hpp"

namespace dibs::test {

/// The rules of plans, worked out afresh and by recursion at each step, on top of the naive
/// intents. Its messages are empty, and plans and tasks must be given their ids.
class NaivePlans {
 public:
  explicit NaivePlans(NaiveIntents& intents) : intents_(intents) {}

  /// Empty if the command is not a plan call.
  std::optional<Reply> run(const Command& command);

  /// Takes back the tasks whose intents were lost.
  void follow_intents();

 private:
  struct Item : TaskTerms {
    /// What was given, and whether it has become a task's id.
    std::vector<std::pair<std::string, bool>> dependencies;
    /// `blocked` means held.
    TaskStatus status{};
    std::optional<std::string> assigned_to;
    std::optional<std::string> meant_for;
    std::optional<std::string> result;
    std::optional<IntentId> intent_id;
    int attempts = 0;
    std::set<std::string> former_agents;

    bool operator==(const Item&) const = default;
  };

  struct Sheet {
    std::string environment;
    PlanStatus given{};
    Instant changed_at;
    bool has_begun = false;
    std::vector<Item> tasks;

    Item* find(const std::string& id);
    [[nodiscard]] std::vector<const Item*> dependents(const Item& task) const;
    [[nodiscard]] std::vector<Blocker> blockers(const Item& task) const;
    [[nodiscard]] TaskStatus status(const Item& task) const;
    [[nodiscard]] TaskPriority inherited(const Item& task) const;
    [[nodiscard]] double chain(const Item& task) const;
    [[nodiscard]] std::vector<std::string> ready() const;
    [[nodiscard]] std::vector<std::string> critical_path() const;
    [[nodiscard]] Task shown(const Item& task) const;
    [[nodiscard]] bool is_stopped() const {
      return given == PlanStatus::completed || given == PlanStatus::failed;
    }
    [[nodiscard]] bool has_cycle() const;

    std::optional<Code> set_fields(Item& task, const TaskFields& fields);
    std::optional<Code> resolve(Item& task);
    void announce(const Item& task);
  };

  Reply decide(const CreatePlan& call);
  Reply decide(const AddTask& call, Sheet& plan);
  Reply decide(const GetPlan& call, Sheet& plan);
  Reply decide(const UpdatePlan& call, Sheet& plan);
  Reply decide(const UpdateTask& call, Sheet& plan);
  Reply decide(const ClaimNext& call, Sheet& plan);

  std::optional<Code> start(Sheet& plan, Item& task, const std::string& agent,
                            const ClaimNext& terms);
  [[nodiscard]] bool is_gone(const std::string& agent, bool if_it_owns_nothing = false) const;

  NaiveIntents& intents_;
  std::map<std::string, Sheet> plans_;
};

}  // namespace dibs::test
