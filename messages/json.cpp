#include "messages/json.hpp"

#include <cctype>

namespace dibs {

namespace {

template <class Source>
void append_from(std::string& text, Source source) {
  json::serializer serializer;
  serializer.reset(source);
  std::array<char, 4 * limits::kibibyte> chunk;
  while (!serializer.done()) text += serializer.read(chunk.data(), chunk.size());
}

}  // namespace

void append_serialized(std::string& text, const json::value& value) {
  append_from(text, &value);
}

void append_quoted(std::string& text, std::string_view content) {
  append_from(text, json::string_view{content});
}

json::value parse_json(std::string_view text, json::error_code& error, json::storage_ptr storage) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  json::parse_options options;
  options.max_depth = limits::json_depth;
  return json::parse(text, error, std::move(storage), options);
}

std::string detail::camel_case(std::string_view snake_case) {
  std::string camel;
  for (std::size_t i = 0; i < snake_case.size(); ++i) {
    camel +=
        snake_case[i] == '_' ? static_cast<char>(std::toupper(snake_case[++i])) : snake_case[i];
  }
  return camel;
}

}  // namespace dibs
