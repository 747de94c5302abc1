#pragma once

#include <caf/event_based_actor.hpp>

#include "actors/path_actor.hpp"
#include "actors/plan_actor.hpp"
#include "rules/paths/path_host.hpp"

namespace dibs::actors {

/// An environment actor's path and plan actors, and the one round of questions that its rules are
/// waiting on. Use it from that actor's handlers only.
class Children final : public rules::PathHost, public rules::PlanHost {
 public:
  Children(caf::event_based_actor& self, rules::Roster& roster) : self_(self), roster_(roster) {}

  void receive(PathReply& reply) {
    inquiries_[reply.number].answer = std::move(reply.answer);
    if (--unanswered_ == 0) asker_.resume();
  }

  void receive(ErrandDone /*done*/) { asker_.resume(); }

  void end_all() { actors_.clear(); }

  rules::PathHandle open_path(const rules::PathChange& first) override {
    return rules::PathHandle{adopt(spawn_path(self_.system(), first))};
  }

  void tell(rules::PathHandle path, rules::PathChange change) override {
    self_.send(actor_of(path), std::move(change));
  }

  void close_path(rules::PathHandle path) override { drop(static_cast<std::uint32_t>(path)); }

  void ask(std::span<rules::PathInquiry> inquiries, std::coroutine_handle<> asker) override {
    inquiries_ = inquiries;
    unanswered_ = inquiries.size();
    asker_ = asker;
    for (std::size_t i = 0; i < inquiries.size(); ++i) {
      self_.send(actor_of(inquiries[i].path), PathRequest{i, inquiries[i].question});
    }
  }

  rules::PlanHandle open_plan() override {
    return rules::PlanHandle{adopt(spawn_plan(self_.system(), roster_))};
  }

  void close_plan(rules::PlanHandle plan) override { drop(static_cast<std::uint32_t>(plan)); }

  void visit(rules::PlanHandle plan, rules::PlanErrand errand,
             std::coroutine_handle<> asker) override {
    asker_ = asker;
    self_.send(actor_of(plan), std::move(errand));
  }

 private:
  std::uint32_t adopt(caf::actor child) {
    if (free_slots_.empty()) {
      free_slots_.push_back(static_cast<std::uint32_t>(actors_.size()));
      actors_.emplace_back();
    }
    const std::uint32_t slot = free_slots_.back();
    free_slots_.pop_back();
    actors_[slot] = std::move(child);
    return slot;
  }

  void drop(std::uint32_t slot) {
    actors_[slot] = nullptr;
    free_slots_.push_back(slot);
  }

  template <class Handle>
  const caf::actor& actor_of(Handle handle) const {
    return actors_[static_cast<std::size_t>(handle)];
  }

  caf::event_based_actor& self_;
  rules::Roster& roster_;
  std::vector<caf::actor> actors_;
  std::vector<std::uint32_t> free_slots_;
  std::span<rules::PathInquiry> inquiries_;
  std::size_t unanswered_ = 0;
  std::coroutine_handle<> asker_;
};

}  // namespace dibs::actors
