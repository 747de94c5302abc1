#include "rules/paths/path_index.hpp"

#include <algorithm>

#include "rules/paths/pattern.hpp"

namespace dibs::rules {
namespace {

std::size_t count_plain(const Segments& segments) {
  return std::ranges::find_if(segments, has_wildcard) - segments.begin();
}

template <class T>
T& get_or_make(StringMap<std::unique_ptr<T>>& map, std::string_view key) {
  if (const auto* existing = find_in(map, key)) return **existing;
  return *map.emplace(key, std::make_unique<T>()).first->second;
}

}  // namespace

LivePath& PathIndex::insert(std::string_view key) {
  const Segments segments = split_segments(key);
  const std::size_t plain = count_plain(segments);
  Node* node = &root_;
  for (std::size_t i = 0; i < plain; ++i) node = &get_or_make(node->children, segments[i]);
  LivePath& path = plain == segments.size() ? node->plain : get_or_make(node->patterns, key);
  if (path.key.empty()) path.key = key;
  return path;
}

void PathIndex::erase(const LivePath& path) {
  const std::string key = path.key;
  const Segments segments = split_segments(key);
  const std::size_t plain = count_plain(segments);
  boost::container::small_vector<Node*, 12> trail{&root_};
  for (std::size_t i = 0; i < plain; ++i) {
    trail.push_back(trail.back()->children.find(segments[i])->second.get());
  }
  if (plain == segments.size()) {
    trail.back()->plain = {};
  } else {
    trail.back()->patterns.erase(key);
  }
  for (std::size_t i = plain; i > 0; --i) {
    const Node& node = *trail[i];
    if (!node.children.empty() || !node.patterns.empty() || !node.plain.key.empty()) break;
    trail[i - 1]->children.erase(segments[i - 1]);
  }
}

void PathIndex::find_overlapping(std::string_view key, std::vector<const LivePath*>& found) const {
  if (key.empty()) return;
  const auto collect = [&](const Node& node) {
    if (!node.plain.key.empty() && keys_overlap(key, node.plain.key)) found.push_back(&node.plain);
    if (node.patterns.empty()) return;
    for (const auto& [pattern, path] : node.patterns) {
      if (keys_overlap(key, pattern)) found.push_back(path.get());
    }
  };

  const Segments segments = split_segments(key);
  const std::size_t plain = count_plain(segments);
  const Node* node = &root_;
  for (std::size_t i = 0; i < plain; ++i) {
    collect(*node);
    const auto* child = find_in(node->children, segments[i]);
    if (child == nullptr) return;
    node = child->get();
  }

  // Below a plain path, or from a `**` on, any segment may lead to an overlap.
  const std::size_t guided = std::ranges::find(segments, any_segments) - segments.begin();
  const bool is_open_ended = plain == segments.size() || guided < segments.size();
  boost::container::small_vector<std::pair<const Node*, std::size_t>, 8> pending{{node, plain}};
  while (!pending.empty()) {
    const auto [below, depth] = pending.back();
    pending.pop_back();
    collect(*below);
    if (below->children.empty() || (depth >= guided && !is_open_ended)) continue;
    for (const auto& [name, child] : below->children) {
      if (depth >= guided || segments_meet(segments[depth], name)) {
        pending.emplace_back(child.get(), depth + 1);
      }
    }
  }
}

}  // namespace dibs::rules
