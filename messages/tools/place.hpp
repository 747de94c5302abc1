#pragma once

#include <string>
#include <string_view>

namespace dibs::tools {

/// Where a value sits in a call's arguments. It becomes text only if something is wrong there.
struct Place {
  const Place* parent = nullptr;
  /// Empty for a list's item.
  std::string_view key;
  std::size_t index = 0;

  [[nodiscard]] Place field(std::string_view name) const { return {this, name}; }
  [[nodiscard]] Place item(std::size_t position) const { return {this, {}, position}; }

  /// Such as `files[2].intentLevel`.
  [[nodiscard]] std::string text() const {
    if (parent == nullptr) return {};
    const std::string outer = parent->text();
    if (key.empty()) return outer + '[' + std::to_string(index) + ']';
    return outer + (outer.empty() ? "" : ".") + std::string{key};
  }
};

}  // namespace dibs::tools
