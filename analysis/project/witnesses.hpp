#pragma once

#include "analysis/project/project.hpp"

namespace dibs::analysis {

/// Digests of what memory records are about, in one project.
class Witnesses {
 public:
  explicit Witnesses(const Project& project) : project_(project) {}

  /// Fills in the digests of the record's subjects and symbols.
  void testify(MemoryRecord& record) const;

  /// Why the record is stale, if it is. Its symbols decide, if any was found when it was written.
  [[nodiscard]] std::optional<std::string> staleness(const MemoryRecord& record) const;

 private:
  /// These are empty for what is not there.
  [[nodiscard]] std::string of_path(const std::string& subject) const;
  [[nodiscard]] std::string of_symbol(const std::string& symbol,
                                      const std::vector<Witness>& subjects) const;

  const Project& project_;
};

}  // namespace dibs::analysis
