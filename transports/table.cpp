#include "transports/table.hpp"

#include <algorithm>

#include <unistd.h>
#include "messages/text.hpp"
#include "transports/process.hpp"

namespace dibs {

std::string format_table(std::vector<Row> rows) {
  std::vector<std::size_t> widths;
  for (Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      row[i] = printable(row[i]);
      widths[i] = std::max(widths[i], display_width(row[i]));
    }
  }
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      text += row[i];
      if (i + 1 < row.size()) text.append(widths[i] - display_width(row[i]) + 2, ' ');
    }
    text += '\n';
  }
  return text;
}

std::string heading(std::string_view text) {
  const bool is_bold =
      ::isatty(STDOUT_FILENO) == 1 && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
  return is_bold ? "\x1b[1m" + printable(text) + "\x1b[0m\n" : printable(text) + '\n';
}

}  // namespace dibs
