#include "persistence/plan_history.hpp"

#include <rocksdb/write_batch.h>

#include "persistence/codec.hpp"
#include "persistence/database.hpp"
#include "rules/plans/records.hpp"

namespace dibs::persistence {
namespace {

/// Newest first.
std::string plan_key(PlanSerial serial) {
  std::string key = "p";
  append_ordered(key, ~serial.value);
  return key;
}

std::string id_key(std::string_view plan_id) {
  return std::string{"n"}.append(plan_id);
}

/// Present while a task of the plan runs.
std::string running_key(PlanSerial serial) {
  std::string key = "q";
  append_ordered(key, serial.value);
  return key;
}

std::string task_key(PlanSerial serial, TaskIndex task) {
  std::string key = "t";
  append_ordered(key, serial.value);
  append_ordered(key, task);
  return key;
}

std::vector<TaskRecord> read_tasks(const Database& database, PlanSerial serial, TaskIndex most) {
  std::vector<TaskRecord> tasks;
  database.scan(task_key(serial, 0), task_key(serial, most),
                [&](auto /*key*/, std::string_view bytes) {
                  tasks.push_back(decode<TaskRecord>(bytes));
                  return true;
                });
  return tasks;
}

PlanInBrief in_brief(const Database& database, const StoredPlan& plan) {
  PlanInBrief brief{rules::present(plan)};
  for (TaskRecord& task : read_tasks(database, plan.record.serial, rules::tasks_in_brief)) {
    brief.tasks.push_back({std::move(task.id), std::move(task.name),
                           plan.progress.first_statuses.at(brief.tasks.size())});
  }
  if (brief.counts.total() > brief.tasks.size()) brief.shortened = {"tasks"};
  return brief;
}

}  // namespace

PlanHistory::Change& PlanHistory::change_to(PlanSerial serial) {
  const auto [place, is_first] = changes_.try_emplace(serial);
  if (is_first) place->second.plan = find(serial);
  return place->second;
}

void PlanHistory::apply(const PlanChanged& event) {
  Change& change = change_to(event.plan);
  change.plan.progress = event.progress;
  const auto apply_one = [&]<class Fact>(const Fact& fact) {
    if constexpr (std::is_same_v<Fact, PlanWritten>) {
      change.plan.record = *fact.record;
    } else {
      const auto [task, is_first] = change.tasks.try_emplace(fact.task);
      if (is_first && !std::is_same_v<Fact, TaskWritten>) {
        task->second =
            decode<TaskRecord>(database_.get(task_key(event.plan, fact.task)).value_or(""));
      }
      rules::evolve(task->second, fact);
    }
  };
  for (const PlanChange& fact : event.changes) std::visit(apply_one, fact);
}

void PlanHistory::apply(const PlanDeleted& event) {
  change_to(event.plan).is_deleted = true;
}

void PlanHistory::flush(rocksdb::WriteBatch& batch) {
  auto* family = database_.history();
  std::string bytes;
  for (const auto& [serial, change] : changes_) {
    const auto& counts = change.plan.progress.counts;
    const std::string by_id = id_key(change.plan.record.plan_id);
    const bool is_running = !change.is_deleted && counts[TaskStatus::in_progress] > 0;
    check(is_running ? batch.Put(family, running_key(serial), "")
                     : batch.Delete(family, running_key(serial)));
    if (change.is_deleted) {
      check(batch.Delete(family, plan_key(serial)));
      check(batch.Delete(family, by_id));
      for (TaskIndex task = 0; task < counts.total(); ++task)
        check(batch.Delete(family, task_key(serial, task)));
      continue;
    }
    check(batch.Put(family, plan_key(serial), encode(change.plan, bytes)));
    check(batch.Put(family, by_id, serial.text()));
    for (const auto& [task, record] : change.tasks)
      check(batch.Put(family, task_key(serial, task), encode(record, bytes)));
  }
  changes_.clear();
}

StoredPlan PlanHistory::find(PlanSerial serial) const {
  return decode<StoredPlan>(database_.get(plan_key(serial)).value_or(""));
}

std::string PlanHistory::id_of(PlanSerial serial, TaskIndex task) const {
  return decode<TaskRecord>(database_.get(task_key(serial, task)).value_or("")).id;
}

WholePlan PlanHistory::load(PlanSerial serial) const {
  return {find(serial), read_tasks(database_, serial, UINT32_MAX)};
}

std::shared_ptr<WholePlan> PlanHistory::load(std::string_view plan_id) const {
  const auto serial = database_.get(id_key(plan_id));
  return serial ? std::make_shared<WholePlan>(load(PlanSerial::parse(*serial))) : nullptr;
}

std::vector<WholePlan> PlanHistory::load_running() const {
  std::vector<WholePlan> plans;
  database_.scan(running_key({}), running_key({UINT64_MAX}),
                 [&](std::string_view key, auto /*empty*/) {
                   plans.push_back(load(PlanSerial{read_ordered<std::uint64_t>(key.substr(1))}));
                   return true;
                 });
  return plans;
}

void PlanHistory::search(const std::vector<PlanStatus>& statuses, PlanSerial newest,
                         const std::function<bool(PlanSerial, PlanInBrief)>& visit) const {
  database_.scan(plan_key(newest), plan_key({}), [&](auto /*key*/, std::string_view bytes) {
    const auto plan = decode<StoredPlan>(bytes);
    const bool is_wanted =
        statuses.empty() || std::ranges::count(statuses, rules::status_of(plan)) > 0;
    return !is_wanted || visit(plan.record.serial, in_brief(database_, plan));
  });
}

}  // namespace dibs::persistence
