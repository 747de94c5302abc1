#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "messages/time.hpp"
#include "rules/hash_map.hpp"

namespace dibs::rules {

/// Names one path's actor to its host.
enum class PathHandle : std::uint32_t {};

/// Tells the agents of one environment apart. An agent that owns nothing has the default.
enum class AgentKey : std::uint64_t {};

struct PathNode;

/// What an environment knows of a live path without asking its actor.
struct LivePath {
  std::string key;
  PathHandle handle{};
  std::uint32_t claims = 0;
  std::uint32_t waiters = 0;
  /// Set while no other agent has had a claim here.
  std::optional<AgentKey> only_agent;
  /// When to wake the path. Never later than its earliest deadline.
  Instant alarm = never;
  PathNode* node = nullptr;
};

struct PathChild {
  std::unique_ptr<PathNode> node;
  /// Nothing has ever been below it, so a search for another file name need not visit it.
  bool is_leaf = true;
};

struct PathNode {
  PathNode* parent = nullptr;
  std::string name;
  /// Each is keyed by a view of its own name.
  boost::unordered_flat_map<std::string_view, PathChild, StringHash> children;
  /// In use while its key is not empty, or it is the root's.
  LivePath plain;
  StringMap<std::unique_ptr<LivePath>> patterns;
};

/// A trie of segments that finds the live paths which a key overlaps. A pattern hangs from the
/// node of its leading plain segments, and so does a path that is deeper than the trie.
class PathIndex {
 public:
  /// The path with this key, made if need be. It stays where it is until it is erased.
  LivePath& insert(std::string_view key);
  void erase(const LivePath& path);

  /// Appends to `found`. The empty key, where intents without files sit, overlaps nothing.
  /// Paths that only `asker` has claims on are left out.
  void find_overlapping(std::string_view key, std::vector<const LivePath*>& found,
                        AgentKey asker = {}) const;

 private:
  PathNode root_;
};

}  // namespace dibs::rules
