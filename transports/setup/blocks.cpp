#include "transports/setup/blocks.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <stdexcept>

#include "messages/text.hpp"

namespace dibs::setup {

std::string with_line_ends_of(std::string_view text, std::string lines) {
  if (text.substr(0, text.find('\n') + 1).ends_with("\r\n"))
    boost::algorithm::replace_all(lines, "\n", "\r\n");
  return lines;
}

std::string Block::append_to(std::string text) const {
  if (text.find(begin) != std::string::npos) return text;
  if (!plain_lines(text).empty())
    text += with_line_ends_of(text, text.ends_with('\n') ? "\n" : "\n\n");
  const std::size_t size = text.size();
  return insert_in(std::move(text), size);
}

std::string Block::insert_in(std::string text, std::size_t position) const {
  if (text.find(begin) == std::string::npos)
    text.insert(position, with_line_ends_of(text, begin + '\n' + body + end + '\n'));
  return text;
}

std::string Block::remove_from(std::string text) const {
  std::size_t first = text.find(begin);
  if (first == std::string::npos) return text;
  const std::size_t last = text.find(end, first);
  if (last == std::string::npos) throw std::runtime_error("it lacks the line " + end);
  const std::size_t after = std::min(text.find('\n', last), text.size() - 1) + 1;
  const std::string_view before = std::string_view{text}.substr(0, first);
  // The blank line that set it off goes too.
  first -= before.ends_with("\n\r\n") ? 2 : before.ends_with("\n\n") ? 1 : 0;
  return text.erase(first, after - first);
}

}  // namespace dibs::setup
