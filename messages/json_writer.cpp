#include "messages/json_writer.hpp"

#include <fmt/format.h>

#include <boost/json/serialize.hpp>

#include <cctype>
#include <cmath>

namespace dibs {

std::string detail::camel_case(std::string_view snake_case) {
  std::string camel;
  for (std::size_t i = 0; i < snake_case.size(); ++i) {
    camel +=
        snake_case[i] == '_' ? static_cast<char>(std::toupper(snake_case[++i])) : snake_case[i];
  }
  return camel;
}

void JsonWriter::write_string(std::string_view value) {
  serializer_.reset(boost::json::string_view{value});
  std::array<char, 4 * limits::kibibyte> chunk;
  while (!serializer_.done()) text_ += serializer_.read(chunk.data(), chunk.size());
}

void JsonWriter::write_key(std::string_view key) {
  separate();
  text_ += '"';
  text_ += key;
  text_ += '"';
  text_ += ':';
}

void JsonWriter::close_object(const Remarks& remarks) {
  for (const auto& [key, texts] :
       {std::pair{"shortened", &remarks.shortened}, {"warnings", &remarks.warnings}}) {
    if (texts->empty()) continue;
    write_key(key);
    write(*texts, JsonStyle::whole());
  }
  text_ += '}';
}

void JsonWriter::separate() {
  if (text_.back() != '{' && text_.back() != '[') text_ += ',';
}

void JsonWriter::write_number(double value) {
  // The library would print 60.0 as 6E1.
  if (std::abs(value) < 1e15 && value == std::trunc(value))
    return write_number(static_cast<std::int64_t>(value));
  text_ += boost::json::serialize(boost::json::value(value));
}

void JsonWriter::write_number(std::int64_t value) {
  text_ += fmt::format_int{value}.c_str();
}

void JsonWriter::write_number(std::uint64_t value) {
  text_ += fmt::format_int{value}.c_str();
}

}  // namespace dibs
