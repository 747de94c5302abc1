#pragma once

#include <functional>
#include <map>

#include "messages/plans/commands.hpp"
#include "messages/plans/events.hpp"

namespace rocksdb {
class WriteBatch;
}

namespace dibs::persistence {

class Database;

/// The latest state of every plan and task. Changes gather in memory; the reads see flushed ones
/// only.
class PlanHistory {
 public:
  explicit PlanHistory(const Database& database) : database_(database) {}

  void apply(const PlanChanged& event);
  void apply(const PlanDeleted& event);

  /// Moves the gathered changes into `batch`.
  void flush(rocksdb::WriteBatch& batch);

  /// Null if no plan has this id.
  [[nodiscard]] std::shared_ptr<WholePlan> load(std::string_view plan_id) const;
  [[nodiscard]] std::vector<WholePlan> load_running() const;

  /// Visits the plans with one of these statuses (any, if none), from `newest` down, while `visit`
  /// returns true.
  void search(const std::vector<PlanStatus>& statuses, PlanSerial newest,
              const std::function<bool(PlanSerial, PlanInBrief)>& visit) const;

  /// These three are empty once the plan is deleted.
  [[nodiscard]] StoredPlan find(PlanSerial serial) const;
  [[nodiscard]] std::string id_of(PlanSerial serial) const { return find(serial).record.plan_id; }
  [[nodiscard]] std::string id_of(PlanSerial serial, TaskIndex task) const;

 private:
  struct Change {
    StoredPlan plan;
    std::map<TaskIndex, TaskRecord> tasks;
    bool is_deleted = false;
  };

  Change& change_to(PlanSerial serial);
  [[nodiscard]] WholePlan load(PlanSerial serial) const;

  const Database& database_;
  /// Oldest first, so that a plan that takes over a deleted one's id is written after it.
  std::map<PlanSerial, Change> changes_;
};

}  // namespace dibs::persistence
