#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include <functional>
#include <string>
#include <string_view>

/// The hash containers that the rules use. Their elements move when they grow.
namespace dibs {

template <class Key, class Value>
using HashMap = boost::unordered_flat_map<Key, Value>;

template <class Key>
using HashSet = boost::unordered_flat_set<Key>;

struct StringHash : boost::hash<std::string_view> {
  using is_transparent = void;
};

/// Can be searched with a `std::string_view`.
template <class Value>
using StringMap = boost::unordered_flat_map<std::string, Value, StringHash, std::equal_to<>>;

/// The value under `key`, or null.
template <class Map, class Key>
auto* find_in(Map& map, const Key& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

}  // namespace dibs
