#pragma once

#include <string>

#include "messages/vocabulary.hpp"

/// Calls on the store as a whole.
namespace dibs {

struct StoreReport {
  /// How many the log holds.
  std::uint64_t events = 0;
  /// How many records were compared.
  std::optional<std::uint64_t> records;
  /// The records that are not what the log says.
  OptionalList<std::string> differences;
};
BOOST_DESCRIBE_STRUCT(StoreReport, (), (events, records, differences))

struct BackUp {
  using Reply = StoreReport;
  /// Absolute, and empty or absent.
  std::string directory;
};

struct CheckStore {
  using Reply = StoreReport;
};

}  // namespace dibs
