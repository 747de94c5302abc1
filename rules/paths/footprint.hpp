#pragma once

#include "rules/paths/claim.hpp"

namespace dibs::rules {

/// One alternative of one entry.
struct Spot {
  std::string key;
  Use use;
  /// Its position in the list of files.
  std::uint32_t entry{};
};

/// A list of files in the form in which it is compared.
using Footprint = std::vector<Spot>;

/// Requires tidy paths. An empty list gets one spot, on the empty key that overlaps nothing.
Footprint footprint_of(const Files& files);

/// Equal for entries with the same path, level and set of sections.
std::string identity_of(const FileEntry& entry);

/// For each entry of `wanted`, whether `had` has its equal.
std::vector<bool> entries_among(const Files& wanted, const Files& had);

/// Drops each entry that equals an earlier one.
void drop_repeats(Files& files);

}  // namespace dibs::rules
