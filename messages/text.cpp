#include "messages/text.hpp"

#include <fmt/core.h>
#include <utf8proc.h>
#include <xxhash.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cstdlib>
#include <memory>

namespace dibs {
namespace {

char lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

/// The length of the first character, or a negative number if it is not UTF-8.
utf8proc_ssize_t first_character(std::string_view text, utf8proc_int32_t& code_point) {
  return utf8proc_iterate(bytes_of(text), std::ssize(text), &code_point);
}

bool moves_the_terminal(utf8proc_int32_t code_point) {
  const utf8proc_property_t& property = *utf8proc_get_property(code_point);
  const auto direction = property.bidi_class;
  return property.category == UTF8PROC_CATEGORY_CC || property.category == UTF8PROC_CATEGORY_ZL ||
         property.category == UTF8PROC_CATEGORY_ZP || direction == UTF8PROC_BIDI_CLASS_LRE ||
         direction == UTF8PROC_BIDI_CLASS_LRO || direction == UTF8PROC_BIDI_CLASS_RLE ||
         direction == UTF8PROC_BIDI_CLASS_RLO || direction == UTF8PROC_BIDI_CLASS_PDF ||
         direction >= UTF8PROC_BIDI_CLASS_LRI;
}

}  // namespace

bool is_ascii(std::string_view text) {
  unsigned char all_bits = 0;
  for (const char c : text) all_bits |= c;
  return all_bits < 0x80;
}

bool is_utf8(std::string_view text) {
  if (is_ascii(text)) return true;
  for (utf8proc_int32_t code_point = 0; !text.empty();) {
    const auto length = first_character(text, code_point);
    if (length < 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

std::string fold(std::string_view text) {
  std::string folded{text};
  if (is_ascii(text)) {
    std::ranges::transform(folded, folded.begin(), lower);
    return folded;
  }
  utf8proc_uint8_t* mapped = nullptr;
  const auto options = static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD);
  const auto length = utf8proc_map(bytes_of(text), std::ssize(text), &mapped, options);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner{mapped, std::free};
  if (length >= 0) folded.assign(reinterpret_cast<const char*>(mapped), length);
  return folded;
}

std::u32string code_points(std::string_view text) {
  std::u32string decoded;
  for (utf8proc_int32_t code_point = 0; !text.empty();) {
    const auto length = first_character(text, code_point);
    if (length < 0) break;
    decoded += static_cast<char32_t>(code_point);
    text.remove_prefix(length);
  }
  return decoded;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const auto first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string_view take_field(std::string_view& text, char separator) {
  const std::string_view field = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), field.size() + 1));
  return field;
}

std::string_view file_name(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

std::string short_digest(std::string_view bytes) {
  return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

std::string_view shorten(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return text;
  while (bytes > 0 && (static_cast<unsigned char>(text[bytes]) & 0xC0) == 0x80) --bytes;
  return text.substr(0, bytes);
}

std::string printable(std::string_view text) {
  std::string shown;
  for (utf8proc_int32_t code_point = 0; !text.empty();) {
    auto length = first_character(text, code_point);
    if (length < 0) {
      length = 1;
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    } else if (moves_the_terminal(code_point)) {
      shown += fmt::format("\\u{:04x}", code_point);
    } else {
      shown += text.substr(0, length);
    }
    text.remove_prefix(length);
  }
  return shown;
}

std::string as_utf8(std::string_view text) {
  return is_utf8(text) ? std::string{text} : printable(text);
}

std::string plain_lines(std::string text) {
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  if (text.find('\r') != std::string::npos) boost::algorithm::replace_all(text, "\r\n", "\n");
  return text;
}

std::size_t display_width(std::string_view text) {
  std::size_t columns = 0;
  for (const char32_t code_point : code_points(text)) {
    columns += utf8proc_charwidth(static_cast<utf8proc_int32_t>(code_point));
  }
  return columns;
}

bool same_spelling(std::string_view left, std::string_view right) {
  const auto skip_separators = [](std::string_view& text) {
    while (!text.empty() && (text[0] == '_' || text[0] == '-' || text[0] == ' ')) {
      text.remove_prefix(1);
    }
  };
  for (;; left.remove_prefix(1), right.remove_prefix(1)) {
    skip_separators(left);
    skip_separators(right);
    if (left.empty() || right.empty()) return left.empty() && right.empty();
    if (lower(left.front()) != lower(right.front())) return false;
  }
}

}  // namespace dibs
