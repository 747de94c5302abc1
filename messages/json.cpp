#include "messages/json.hpp"

namespace dibs {

json::value parse_json(std::string_view text, json::error_code& error, json::storage_ptr storage) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  json::parse_options options;
  options.max_depth = limits::json_depth;
  return json::parse(text, error, std::move(storage), options);
}

const json::value& member_of(const json::value& object, std::string_view key) {
  static const json::value absent;
  const json::value* found = object.is_object() ? object.get_object().if_contains(key) : nullptr;
  return found == nullptr ? absent : *found;
}

}  // namespace dibs
