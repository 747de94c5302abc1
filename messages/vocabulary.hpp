#pragma once

#include <boost/describe/class.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

/// Small generic types that say how a value travels.
namespace dibs {

/// A list that replies leave out while it is empty.
template <class T>
struct OptionalList : std::vector<T> {
  using std::vector<T>::vector;
  OptionalList(std::vector<T> items) : std::vector<T>(std::move(items)) {}
};

/// One page of a list that has a cursor. Replies cut every other list short.
template <class T>
struct PageItems : std::vector<T> {
  using std::vector<T>::vector;
};

/// An enum whose spellings `names_of` lists, in the order of its values.
template <class E>
concept NamedEnum = requires(E value) {
  names_of(value);
};

template <NamedEnum E>
constexpr std::string_view name_of(E value) {
  return names_of(value)[static_cast<std::size_t>(value)];
}

/// How many there are of each value of an enum. Replies show it as an object, zeros too.
template <class E>
struct Tally {
  using Key = E;
  /// May stop short of the last values.
  std::vector<std::uint64_t> counts;

  std::uint64_t operator[](E value) const {
    const auto index = static_cast<std::size_t>(value);
    return index < counts.size() ? counts[index] : 0;
  }
  [[nodiscard]] std::uint64_t total() const { return std::reduce(counts.begin(), counts.end()); }

  void add(E value, std::int64_t change) {
    counts.resize(names_of(value).size());
    counts[static_cast<std::size_t>(value)] += change;
  }

  BOOST_DESCRIBE_CLASS(Tally, (), (counts), (), ())
};

template <class... Visitors>
struct Overloaded : Visitors... {
  using Visitors::operator()...;
};
template <class... Visitors>
Overloaded(Visitors...) -> Overloaded<Visitors...>;

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <class... Arguments, template <class...> class Template>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

template <class T>
concept List = is_a<T, std::vector> || is_a<T, OptionalList> || is_a<T, PageItems>;

}  // namespace dibs
