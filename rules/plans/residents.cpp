#include "rules/plans/residents.hpp"

#include <fmt/core.h>

#include "rules/plans/records.hpp"

namespace dibs::rules {
namespace {

/// Null too if the plan may have changed since it was read.
ArchivedPlan* archived_as(const std::string& id, const RequestRef& request,
                          const PlanHomes& homes) {
  auto& archived = request->archived_plan;
  return archived && archived->id == id && archived->read_at == homes.stamp(id) ? &*archived
                                                                                : nullptr;
}

}  // namespace

Resident* Residents::find(std::string_view id) {
  const auto* plan = find_in(plans_, id);
  return plan == nullptr ? nullptr : plan->get();
}

void Residents::send_to_history(const std::string& id, const RequestRef& request) {
  request->archived_plan = {id, commons_.plan_homes.stamp(id)};
  turn_.decision.lookups.push_back(request);
}

Async<Resident*> Residents::fetch(std::string id, const RequestRef& request,
                                  MaybeReply& otherwise) {
  if (Resident* plan = find(id)) {
    renew(*plan);
    co_return plan;
  }
  ArchivedPlan* archived = archived_as(id, request, commons_.plan_homes);
  if (archived != nullptr && !archived->plan) {
    otherwise =
        Refusal{Code::not_found,
                fmt::format("No plan has the id {}. actionPlan_getAll lists them.", id), "planId"};
    co_return nullptr;
  }
  if (archived == nullptr || archived->plan->record.environment_id != environment_ ||
      !commons_.plan_homes.move_in(id, environment_, archived->read_at)) {
    send_to_history(id, request);
    co_return nullptr;
  }
  WholePlan whole = std::move(*archived->plan);
  request->archived_plan.reset();
  co_return co_await load(std::move(whole));
}

Resident* Residents::found(const std::optional<std::string>& id, const RequestRef& request,
                           MaybeReply& otherwise) {
  PlanHomes& homes = commons_.plan_homes;
  if (!id) {
    // The time in it keeps a made-up id apart from any that a caller has chosen.
    for (;;) {
      const PlanSerial serial{++commons_.last_plan_serial};
      const std::string made =
          fmt::format("{}-{:06x}", serial.text(), turn_.now.time_since_epoch().count() & 0xFFFFFF);
      if (homes.move_in(made, environment_, homes.stamp(made))) return &open(made, serial);
    }
  }
  const ArchivedPlan* archived = archived_as(*id, request, homes);
  if (find(*id) != nullptr || (archived != nullptr && archived->plan)) {
    otherwise = Refusal{
        Code::already_exists,
        fmt::format("A plan already has the id {}. Pick another, or leave planId out.", *id),
        "planId"};
    return nullptr;
  }
  if (archived != nullptr &&
      std::get<CreatePlan>(request->command).environment_id == environment_ &&
      homes.move_in(*id, environment_, archived->read_at)) {
    return &open(*id, {++commons_.last_plan_serial});
  }
  send_to_history(*id, request);
  return nullptr;
}

Resident& Residents::open(const std::string& id, PlanSerial serial) {
  return *(plans_[id] = std::make_unique<Resident>(Resident{host_.open_plan(), id, serial}));
}

Async<Resident*> Residents::load(WholePlan plan) {
  Resident& resident = open(plan.record.plan_id, plan.record.serial);
  note(resident, plan.progress.counts);
  const auto fill = [&](LivePlan& live) {
    live.load(std::move(plan), turn_.now);
    return &resident;
  };
  co_return co_await ask(resident, fill);
}

void Residents::note(Resident& plan, const Tally<TaskStatus>& counts) {
  plan.stay = is_all_finished(counts) ? stay_when_finished : stay_when_unfinished;
  if (counts[TaskStatus::in_progress] > 0) plan.stay = Duration::max();
  renew(plan);
}

void Residents::renew(Resident& plan) {
  const Instant leaves_at = plan.stay == Duration::max() ? never : turn_.now + plan.stay;
  if (leaves_at == plan.leaves_at) return;
  departures_.erase({plan.leaves_at, &plan});
  plan.leaves_at = leaves_at;
  if (leaves_at != never) departures_.emplace(leaves_at, &plan);
}

void Residents::evict(const Resident& plan) {
  host_.close_plan(plan.handle);
  departures_.erase({plan.leaves_at, &plan});
  plans_.erase(turn_.decision.departed_plans.emplace_back(plan.id));
}

void Residents::evict_idle() {
  while (next_deadline() <= turn_.now) evict(*departures_.begin()->second);
}

}  // namespace dibs::rules
