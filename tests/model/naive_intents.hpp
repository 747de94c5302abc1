#pragma once

#include <map>
#include <set>

#include "messages/calls.hpp"

namespace dibs::test {

/// The paths and sections that the model knows. It decides overlap from tables, not by matching.
const std::vector<std::string>& model_paths();
const std::vector<std::string>& model_sections();

/// The rules of file intents as one flat list that is rescanned at each step. It shares no logic
/// with rules/. Its messages are empty, and its fences count from one in each environment.
class NaiveIntents {
 public:
  struct Record : Intent {
    bool is_deleted = false;
    /// Set while a grant from the queue has not been picked up.
    std::optional<Instant> pick_up_by;
  };

  explicit NaiveIntents(Instant start) : now_(start) {}

  Reply run(const Command& command);

  void advance(Duration step);
  void restart(Duration downtime);
  /// An agent that is connected once counts as having a stdio connection from then on.
  void set_connected(const std::string& agent, bool is_connected);

  void hear_from(const std::string& agent) { agents_[agent].last_call = now_; }
  /// Ends those of the intents that are live, whoever owns them.
  void end_for_tasks(const std::vector<IntentId>& ids, IntentStatus ending,
                     const std::optional<std::string>& by);

  [[nodiscard]] const std::vector<Record>& records() const { return records_; }
  [[nodiscard]] Intent shown(const Record& record) const;
  [[nodiscard]] bool knows(const std::string& agent) const { return agents_.contains(agent); }
  [[nodiscard]] bool is_gone(const std::string& agent) const;
  [[nodiscard]] Instant now() const { return now_; }

 private:
  struct Agent {
    Instant last_call;
    bool has_connection = false;
    std::optional<Instant> closed_at;
  };

  Reply decide(const CreateIntent& call);
  Reply decide(const UpdateIntent& call);
  Reply decide(const GetIntent& call);
  Reply decide(const WaitForIntent& call);
  Reply decide(const DeleteIntent& call);
  Reply decide(const CheckOverlap& call);
  Reply decide(const GetBlocked& call);
  Reply close(IntentId id, IntentStatus ending, const std::string& by, bool force);

  Record* find(IntentId id);
  [[nodiscard]] bool has_lapsed(const Record& holder) const;
  [[nodiscard]] bool may_pass(const Intent& intent, const Intent& waiter) const;
  [[nodiscard]] bool blocks(const Record& other, const Intent& intent, const Files& wanted) const;
  [[nodiscard]] bool blocks_a_waiter(const Record& holder) const;
  [[nodiscard]] Overlap overlap(const Intent& intent, const Files& wanted) const;
  [[nodiscard]] std::set<IntentId> awaited_by(const Record& waiter) const;
  [[nodiscard]] std::vector<IntentId> deadlock(const Record& waiter) const;
  IntentReply reply(Record& record, bool with_deadlock);
  void expire_lapsed_under(const Intent& intent, const Files& wanted);
  void end(Record& record, IntentStatus status, Instant at);
  void grant(Record& record);
  void settle(IntentId attended = {});

  Instant now_;
  std::vector<Record> records_;
  std::map<std::string, Agent> agents_;
  std::map<std::string, std::uint64_t> fences_;
};

}  // namespace dibs::test
