#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace dibs {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

bool is_ascii(std::string_view text);
bool is_utf8(std::string_view text);

/// The form in which texts are compared when letter case and Unicode normal form do not count.
/// Bytes that are not UTF-8 come back unchanged.
std::string fold(std::string_view text);

/// Stops at the first byte that is not UTF-8.
std::u32string code_points(std::string_view text);

std::string_view trim(std::string_view text);

/// Removes and returns the text up to the next `separator`, or to the end.
std::string_view take_field(std::string_view& text, char separator);

/// What follows the last slash.
std::string_view file_name(std::string_view path);

/// Sixteen hex digits that stand for `bytes`. Not for security.
std::string short_digest(std::string_view bytes);

/// The longest start of `text` that fits in `bytes` and ends at a character boundary.
std::string_view shorten(std::string_view text, std::size_t bytes);

/// `text` with control and direction characters spelled as escapes, safe to show in a terminal.
std::string printable(std::string_view text);

/// `text` itself, or if it is not UTF-8, its printable form. File names need not be.
std::string as_utf8(std::string_view text);

/// Without a byte order mark, and with LF for each CRLF.
std::string plain_lines(std::string text);

/// How many columns of a terminal `text` takes.
std::size_t display_width(std::string_view text);

/// Whether two keys or enum values are equal but for letter case, `_`, `-` and spaces.
bool same_spelling(std::string_view left, std::string_view right);

}  // namespace dibs
