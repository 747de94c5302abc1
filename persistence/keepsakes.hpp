#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace dibs::persistence {

class Database;

enum class Keepsake : char {
  /// A cache, which a crash may lose.
  facts = 'f',
  /// These two serve a baseline. They are on disk once the next commit is.
  blob = 'b',
  listing = 'l',
};

/// Bytes that analysis keeps beside the log, under names that their content decides. Safe on any
/// thread.
class Keepsakes {
 public:
  explicit Keepsakes(const Database& database) : database_(database) {}

  [[nodiscard]] std::optional<std::string> get(Keepsake kind, std::string_view name) const;
  [[nodiscard]] bool has(Keepsake kind, std::string_view name) const;
  void put(Keepsake kind, std::string_view name, std::string_view bytes) const;

 private:
  const Database& database_;
};

}  // namespace dibs::persistence
