#pragma once

#include "messages/intents/values.hpp"

namespace dibs {

enum class Code : std::uint8_t {
  invalid_argument,
  not_found,
  already_exists,
  conflict,
  not_owner,
  name_in_use,
  wrong_state,
  cycle,
  limit,
  busy,
  /// The engine is stopping, or its store failed. The call may or may not have taken effect.
  unavailable,
};
constexpr auto names_of(Code) {
  return std::to_array<std::string_view>({"invalid_argument", "not_found", "already_exists",
                                          "conflict", "not_owner", "name_in_use", "wrong_state",
                                          "cycle", "limit", "busy", "unavailable"});
}

/// An ordinary answer that says no. The message names the cause and the next step.
struct Refusal {
  Code code{};
  std::string message;
  /// The argument at fault, such as `files[2].intentLevel`.
  std::optional<std::string> field;
  /// Who is in the way, with `conflict`.
  std::optional<Overlap> overlap;
  /// The tasks that would depend on each other, with `cycle`.
  OptionalList<std::string> cycle;
};
BOOST_DESCRIBE_STRUCT(Refusal, (), (code, message, field, overlap, cycle))

/// Empty when all is well.
using Problem = std::optional<Refusal>;

/// A refusal of one argument. `complaint` goes on from its name: "must be a number."
inline Refusal bad_argument(const std::string& field, std::string_view complaint,
                            Code code = Code::invalid_argument) {
  return {code, field + ' ' + std::string{complaint}, field};
}

inline Refusal bad_cursor() {
  return bad_argument("cursor", "is not a nextCursor of this list. Leave it out to start again.");
}

/// A value, or why there is none.
template <class T>
class Result {
 public:
  Result(T value) : outcome_(std::move(value)) {}
  Result(Refusal refusal) : outcome_(std::move(refusal)) {}

  explicit operator bool() const { return outcome_.index() == 0; }

  /// These throw `std::bad_variant_access` on a refusal.
  T& operator*() { return std::get<T>(outcome_); }
  const T& operator*() const { return std::get<T>(outcome_); }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }

  [[nodiscard]] const Refusal& refusal() const { return std::get<Refusal>(outcome_); }

 private:
  std::variant<T, Refusal> outcome_;
};

}  // namespace dibs
