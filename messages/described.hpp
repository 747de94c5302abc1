#pragma once

#include <boost/describe.hpp>
#include <boost/mp11/algorithm.hpp>

#include <type_traits>

/// Walks the structs that `BOOST_DESCRIBE_STRUCT` describes.
namespace dibs {

template <class T>
using BasesOf = boost::describe::describe_bases<T, boost::describe::mod_public>;
template <class T>
using OwnMembersOf = boost::describe::describe_members<T, boost::describe::mod_public>;
template <class T>
using AllMembersOf = boost::describe::describe_members<T, boost::describe::mod_public |
                                                              boost::describe::mod_inherited>;

template <class T>
inline constexpr std::size_t part_count =
    boost::mp11::mp_size<BasesOf<T>>::value + boost::mp11::mp_size<OwnMembersOf<T>>::value;

/// Visits each base of `value`, and then each member of its own.
template <class T, class Visit>
void for_each_part(T& value, const Visit& visit) {
  using Struct = std::remove_const_t<T>;
  boost::mp11::mp_for_each<BasesOf<Struct>>([&]<class Base>(Base) {
    using Part =
        std::conditional_t<std::is_const_v<T>, const typename Base::type, typename Base::type>;
    visit(static_cast<Part&>(value));
  });
  boost::mp11::mp_for_each<OwnMembersOf<Struct>>(
      [&]<class Member>(Member) { visit(value.*Member::pointer); });
}

}  // namespace dibs
