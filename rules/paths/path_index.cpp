#include "rules/paths/path_index.hpp"

#include <algorithm>
#include <utility>

#include "rules/paths/pattern.hpp"

namespace dibs::rules {
namespace {

/// A node costs a hundred times the two bytes that can spell its segment.
constexpr std::size_t deepest = 24;

std::size_t count_plain(std::string_view key, const Segments& segments) {
  const std::size_t plain = has_wildcard(key)
                                ? std::ranges::find_if(segments, has_wildcard) - segments.begin()
                                : segments.size();
  return std::min(plain, deepest);
}

PathNode& child_of(PathNode& node, std::string_view name, bool is_leaf) {
  if (PathChild* existing = find_in(node.children, name)) {
    existing->is_leaf = existing->is_leaf && is_leaf;
    return *existing->node;
  }
  auto child = std::make_unique<PathNode>();
  PathNode& made = *child;
  made.parent = &node;
  made.name = name;
  node.children.emplace(std::string_view{made.name}, PathChild{std::move(child), is_leaf});
  return made;
}

LivePath& pattern_at(PathNode& node, std::string_view key) {
  if (const auto* existing = find_in(node.patterns, key)) return **existing;
  return *node.patterns.emplace(key, std::make_unique<LivePath>()).first->second;
}

}  // namespace

LivePath& PathIndex::insert(std::string_view key) {
  const Segments segments = split_segments(key);
  const std::size_t plain = count_plain(key, segments);
  PathNode* node = &root_;
  for (std::size_t i = 0; i < plain; ++i)
    node = &child_of(*node, segments[i], i + 1 == segments.size());
  LivePath& path = plain == segments.size() ? node->plain : pattern_at(*node, key);
  if (path.key.empty()) path.key = key;
  path.node = node;
  return path;
}

void PathIndex::erase(const LivePath& path) {
  PathNode* node = path.node;
  if (&path == &node->plain) {
    node->plain = {};
  } else {
    node->patterns.erase(node->patterns.find(path.key));
  }
  while (node != &root_ && node->children.empty() && node->patterns.empty() &&
         node->plain.key.empty()) {
    auto& siblings = node->parent->children;
    siblings.erase(siblings.find(std::exchange(node, node->parent)->name));
  }
}

void PathIndex::find_overlapping(std::string_view key, std::vector<const LivePath*>& found,
                                 AgentKey asker) const {
  if (key.empty()) return;
  const auto collect = [&](const PathNode& node) {
    const auto consider = [&](const LivePath& path) {
      if (path.only_agent != asker && keys_overlap(key, path.key)) found.push_back(&path);
    };
    if (!node.plain.key.empty()) consider(node.plain);
    if (node.patterns.empty()) return;
    for (const auto& [pattern, path] : node.patterns) consider(*path);
  };

  const Segments segments = split_segments(key);
  const std::size_t plain = count_plain(key, segments);
  const PathNode* node = &root_;
  for (std::size_t i = 0; i < plain; ++i) {
    collect(*node);
    const auto* child = find_in(node->children, segments[i]);
    if (child == nullptr) return;
    node = child->node.get();
  }

  // Below a plain path, or from a `**` on, any segment may lead to an overlap.
  const std::size_t guided = std::ranges::find(segments, any_segments) - segments.begin();
  const bool is_open_ended = plain == segments.size() || guided < segments.size();
  const bool ends_in_a_name = has_wildcard(key) && !has_wildcard(segments.back());
  boost::container::small_vector<std::pair<const PathNode*, std::size_t>, 8> pending{{node, plain}};
  while (!pending.empty()) {
    const auto [below, depth] = pending.back();
    pending.pop_back();
    collect(*below);
    if (below->children.empty() || (depth >= guided && !is_open_ended)) continue;
    for (const auto& [name, child] : below->children) {
      if (ends_in_a_name && child.is_leaf && name != segments.back()) continue;
      if (depth >= guided || segments_meet(segments[depth], name))
        pending.emplace_back(child.node.get(), depth + 1);
    }
  }
}

}  // namespace dibs::rules
