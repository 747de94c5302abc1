#pragma once

#include "rules/plans/task_graph.hpp"

namespace dibs::rules {

/// A ready task's place in the order of handing out. Lower goes first.
struct Urgency {
  TaskPriority inherited = TaskPriority::low;
  /// Minus the length of the longest chain of unfinished work that starts here.
  double minus_chain = 0;
  TaskIndex task{};

  auto operator<=>(const Urgency&) const = default;
};

/// Keeps a plan's ready tasks in the order of handing out.
///
/// A new task can only raise its ancestors' urgency, which is passed on for a bounded number of
/// steps. Finishing a task whose ancestors are all finished changes nobody's. Whatever else happens
/// marks the order stale, and it is worked out afresh when next needed: at once, except that in a
/// large plan new tasks may wait a moment, so that building it stays linear.
class WorkOrder {
 public:
  static constexpr TaskIndex always_exact_up_to = 1000;
  static constexpr Duration lag{250};

  explicit WorkOrder(const TaskGraph& graph) : graph_(graph) {}

  /// These follow the matching change to the graph.
  void add(TaskIndex task, Instant now);
  void link(TaskIndex dependent, TaskIndex dependency, Instant now);
  void finish(TaskIndex task);
  void invalidate() { exact_until_ = Instant::min(); }

  /// A task's assignee must not change while it is ready.
  void set_ready(TaskIndex task, bool is_ready);

  /// Must come before any of the questions below.
  void catch_up(Instant now);

  /// The first ready task after `after` that is meant for `agent` or for anyone.
  [[nodiscard]] std::optional<Urgency> next_for(std::string_view agent,
                                                std::optional<Urgency> after) const;
  [[nodiscard]] const std::set<Urgency>& ready() const { return ready_; }
  /// The same by assignee, with the unassigned under the empty name.
  [[nodiscard]] const StringMap<std::set<Urgency>>& ready_by_agent() const {
    return ready_by_agent_;
  }

  /// The start of the longest unfinished chain.
  [[nodiscard]] std::vector<TaskIndex> critical_path(std::size_t most) const;

 private:
  struct Entry {
    Urgency urgency;
    bool is_ready = false;
    bool is_finished = false;
    /// It may have an unfinished ancestor, to which urgency then passes through it.
    bool is_shadowed = false;
  };

  [[nodiscard]] Urgency own_urgency(TaskIndex task) const;
  /// `urgency`, raised to what `dependent` passes on.
  [[nodiscard]] Urgency raised(Urgency urgency, const Urgency& dependent) const;
  [[nodiscard]] bool has_open_ancestor(TaskIndex task) const;
  void set_urgency(const Urgency& urgency);
  /// Says whether the dependency rose.
  bool raise(TaskIndex dependency, TaskIndex dependent);
  void pass_on(TaskIndex task, Instant now);
  void recompute();

  const TaskGraph& graph_;
  std::vector<Entry> entries_;
  std::set<Urgency> ready_;
  StringMap<std::set<Urgency>> ready_by_agent_;
  Instant exact_until_ = never;
};

}  // namespace dibs::rules
