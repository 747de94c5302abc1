#pragma once

#include "messages/guards/commands.hpp"
#include "messages/intents/values.hpp"

namespace dibs::rules {

/// The agent that a hook speaks for.
struct Editor {
  Identity identity;
  /// Its automatic claims bear it.
  std::string name;
};

Editor editor_of(const Guard& hook);

/// What an intent that holds a file means for an edit of it.
enum class Bearing : std::uint8_t {
  own,
  /// Its launcher's, its sub-agent's, or its own automatic claim in another worktree.
  harmless,
  /// It counts only in another worktree.
  elsewhere,
  in_the_way,
};

Bearing bearing_of(const IntentRecord& holder, const Editor& editor, std::uint64_t worktree_key);

/// A file in one worktree, and the intents that hold it above level 1 in any.
struct Target {
  std::string path;
  std::uint64_t worktree_key = 0;
  std::shared_ptr<const Checkout> checkout;
  std::vector<IntentRef> holders;

  /// Null if no holder has this bearing.
  [[nodiscard]] IntentRef first(Bearing bearing, const Editor& editor) const;
};

/// The holder whose unfinished work a commit of the file would sweep up, if any. The committer goes
/// by `name`, or is one of `committers`.
IntentRef bars_commit(const Target& file, const std::string& name,
                      const std::vector<Identity>& committers);

}  // namespace dibs::rules
