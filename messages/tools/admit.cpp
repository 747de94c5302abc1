#include "messages/tools/admit.hpp"

#include <xxhash.h>

#include "messages/tools/all.hpp"
#include "messages/tools/check.hpp"

namespace dibs::tools {
namespace {

/// Appends bytes that differ whenever the values do.
template <class T>
void spell_out(const T& value, std::string& bytes) {
  if constexpr (is_a<T, std::optional>) {
    spell_out(value.has_value(), bytes);
    if (value) spell_out(*value, bytes);
  } else if constexpr (std::is_same_v<T, std::string>) {
    spell_out(value.size(), bytes);
    bytes += value;
  } else if constexpr (List<T>) {
    spell_out(value.size(), bytes);
    for (const auto& item : value) spell_out(item, bytes);
  } else if constexpr (Declared<T>) {
    bytes += declaration<T>.about.name;
    for_each_field<T>([&](const auto& field) { spell_out(value.*field.member, bytes); });
  } else {
    static_assert(std::is_trivially_copyable_v<T>);
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
}

}  // namespace

Problem check_bounds(const Command& command) {
  return std::visit([](const auto& call) { return check(call, {}, {}); }, command);
}

Problem resolve_file_lists(Command& command,
                           const std::function<Problem(Files&, const Place&)>& resolve) {
  return std::visit([&](auto& call) { return for_each_file_list(call, {}, resolve); }, command);
}

std::uint64_t fingerprint(const Command& command) {
  std::string bytes;
  std::visit([&](const auto& call) { spell_out(call, bytes); }, command);
  return XXH3_64bits(bytes.data(), bytes.size());
}

std::optional<RetryKey> retry_key(const Command& command, const Caller& caller) {
  const auto key_of = [&](const auto& call) -> std::optional<RetryKey> {
    if constexpr (requires { call.request_id; }) {
      if (!call.request_id) return caller.retry;
      std::string bytes;
      spell_out(call, bytes);
      const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
      return RetryKey{hash.high64, hash.low64};
    }
    return std::nullopt;
  };
  return std::visit(key_of, command);
}

}  // namespace dibs::tools
