#pragma once

#include <string_view>

/// The board's files, which are inside the program.
namespace dibs::board {

struct Asset {
  std::string_view content;
  std::string_view content_type;
};

/// Whole lines, for the response that carries one.
extern const std::string_view asset_headers;

/// Null if no file is served at this path.
const Asset* find_asset(std::string_view path);

}  // namespace dibs::board
