#pragma once

#include <string>
#include <vector>

namespace dibs {

using Row = std::vector<std::string>;

/// Aligned columns. Control characters in the cells are shown as escapes.
std::string format_table(std::vector<Row> rows);

/// A line of its own, in bold on a terminal unless `NO_COLOR` is set.
std::string heading(std::string_view text);

}  // namespace dibs
