#pragma once

#include <boost/describe.hpp>

#include <cstdint>
#include <string>

namespace dibs {

/// An agent as its client's hooks know it, whatever name it gives. Zero stands for nobody.
struct Identity {
  std::uint64_t self = 0;
  /// The agent that started it, as a sub-agent or from its shell.
  std::uint64_t launcher = 0;

  [[nodiscard]] bool is(const Identity& other) const { return self != 0 && self == other.self; }
  [[nodiscard]] bool launched(const Identity& other) const {
    return self != 0 && self == other.launcher;
  }
  [[nodiscard]] bool is_kin_to(const Identity& other) const {
    return launched(other) || other.launched(*this);
  }
  bool operator==(const Identity&) const = default;
};
BOOST_DESCRIBE_STRUCT(Identity, (), (self, launcher))

/// A worktree, and the branch that it was on; none if its HEAD was detached.
struct Checkout {
  std::string top;
  std::string branch;
};
BOOST_DESCRIBE_STRUCT(Checkout, (), (top, branch))

}  // namespace dibs
