#pragma once

#include <caf/event_based_actor.hpp>

#include <deque>

#include "actors/core/path_actor.hpp"
#include "actors/core/plan_actor.hpp"
#include "rules/paths/path_host.hpp"

namespace dibs::actors {

/// An environment actor's path and plan actors, and the one round of questions that its rules are
/// waiting on. Use it from that actor's handlers only.
///
/// Most paths only ever have one claim, and an actor would cost more than the rest of the call. So
/// a path gets its actor with its first change, and until then is answered for here.
class Children final : public rules::PathHost, public rules::PlanHost {
 public:
  Children(caf::event_based_actor& self, rules::Roster& roster) : self_(self), roster_(roster) {}

  void receive(PathReply& reply) {
    inquiries_[reply.number].answer = std::move(reply.answer);
    if (--unanswered_ == 0) asker_.resume();
  }

  void receive(ErrandDone /*done*/) { asker_.resume(); }

  void end_all() { children_.clear(); }

  rules::PathHandle open_path(const rules::PathChange& first) override {
    return rules::PathHandle{adopt({nullptr, first})};
  }

  void tell(rules::PathHandle path, rules::PathChange change) override {
    Child& child = child_at(path);
    if (!child.actor) child.actor = spawn_path(self_.system(), child.only_claim);
    self_.send(child.actor, std::move(change));
  }

  void close_path(rules::PathHandle path) override { drop(static_cast<std::uint32_t>(path)); }

  bool ask(std::span<rules::PathInquiry> inquiries, std::coroutine_handle<> asker) override {
    inquiries_ = inquiries;
    asker_ = asker;
    for (std::size_t i = 0; i < inquiries.size(); ++i) {
      auto& [path, question, answer] = inquiries[i];
      if (const Child& child = child_at(path); child.actor) {
        ++unanswered_;
        self_.send(child.actor, PathRequest{i, question});
      } else {
        answer = rules::PathQueue{child.only_claim}.answer(question);
      }
    }
    return unanswered_ > 0;
  }

  rules::PlanHandle open_plan() override {
    return rules::PlanHandle{adopt({spawn_plan(self_.system(), roster_)})};
  }

  void close_plan(rules::PlanHandle plan) override { drop(static_cast<std::uint32_t>(plan)); }

  void visit(rules::PlanHandle plan, rules::PlanErrand errand,
             std::coroutine_handle<> asker) override {
    asker_ = asker;
    self_.send(child_at(plan).actor, std::move(errand));
  }

 private:
  struct Child {
    caf::actor actor;
    /// Of a path that has no actor yet.
    rules::PathChange only_claim;
  };

  std::uint32_t adopt(Child child) {
    if (free_slots_.empty()) {
      free_slots_.push_back(static_cast<std::uint32_t>(children_.size()));
      children_.emplace_back();
    }
    const std::uint32_t slot = free_slots_.back();
    free_slots_.pop_back();
    children_[slot] = std::move(child);
    return slot;
  }

  void drop(std::uint32_t slot) {
    children_[slot] = {};
    free_slots_.push_back(slot);
  }

  template <class Handle>
  Child& child_at(Handle handle) {
    return children_[static_cast<std::size_t>(handle)];
  }

  caf::event_based_actor& self_;
  rules::Roster& roster_;
  std::deque<Child> children_;
  std::vector<std::uint32_t> free_slots_;
  std::span<rules::PathInquiry> inquiries_;
  std::size_t unanswered_ = 0;
  std::coroutine_handle<> asker_;
};

}  // namespace dibs::actors
