#pragma once

#include "rules/guards/editor.hpp"
#include "rules/intents/queue.hpp"

namespace dibs::rules {

/// The guard's side of one environment: who holds a file, and the claims that edits make. Each is
/// on one file, so that it can be given up by itself.
class AutomaticClaims {
 public:
  static constexpr std::chrono::minutes lifetime{10};

  AutomaticClaims(Queue& queue, Commons& commons, Turn& turn)
      : queue_(queue), ledger_(queue.ledger()), commons_(commons), turn_(turn) {}

  /// Adds this environment's holders to each target's.
  Async<> find_holders(std::vector<Target>& targets);
  /// Appends the active intents that would be in the way of an edit in that worktree.
  Async<> find_in_the_way(const Editor& editor, std::uint64_t worktree_key,
                          std::vector<IntentRef>& found) const;

  /// Claims all the targets that the editor lacks, or denies the edit. Afterwards `targets` are
  /// those newly claimed.
  Async<> edit(const Editor& editor, std::vector<Target>& targets, Ruling& ruling);
  Async<> end(Identity agent, bool with_sub_agents);

  /// Ends the agent's automatic claims that another has been denied or waits for.
  Async<> give_way(Identity agent);
  /// Tells of what `give_way` has ended.
  std::vector<Notice> take_notices(Identity agent);

 private:
  Async<Findings> survey(Target& target) const;
  Async<> deny(const Editor& editor, const std::vector<Target>& targets, Ruling& ruling);
  void claim(const Editor& editor, const Target& target);
  void prolong(const Editor& editor);
  [[nodiscard]] std::vector<IntentRef> claims_of(Identity agent) const;
  [[nodiscard]] bool is_waiting(const Owner& owner) const;
  void complete(const IntentRecord& claim);

  Queue& queue_;
  const Ledger& ledger_;
  Commons& commons_;
  Turn& turn_;
  /// Claims that another agent has been denied.
  HashSet<IntentId> wanted_;
  HashMap<std::uint64_t, std::vector<Notice>> untold_;
};

}  // namespace dibs::rules
