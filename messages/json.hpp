#pragma once

#include <boost/json.hpp>

#include <array>

#include "messages/limits.hpp"
#include "messages/text.hpp"

/// Reading JSON. json_writer.hpp writes it.
namespace dibs {

namespace json = boost::json;

/// Memory for one short-lived JSON value, on the stack while it is small.
class JsonArena {
 public:
  json::storage_ptr storage() { return &resource_; }

 private:
  std::array<unsigned char, 8 * limits::kibibyte> buffer_;
  json::monotonic_resource resource_{buffer_.data(), buffer_.size()};
};

/// Parses a caller's JSON, with or without a byte order mark, up to the stated depth.
json::value parse_json(std::string_view text, json::error_code& error, json::storage_ptr storage);

/// Null unless `object` is one, and has that member.
const json::value& member_of(const json::value& object, std::string_view key);

/// Empty unless it is a string.
inline std::string_view string_in(const json::value& value) {
  return value.is_string() ? std::string_view{value.get_string()} : std::string_view{};
}

inline std::string string_at(const json::value& object, std::string_view key) {
  return std::string{string_in(member_of(object, key))};
}

}  // namespace dibs
