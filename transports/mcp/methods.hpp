#pragma once

#include <boost/json/object.hpp>

#include <array>
#include <optional>
#include <string_view>

/// What dibs says of itself over MCP.
namespace dibs::mcp {

inline constexpr std::string_view stateless_revision = "2026-07-28";

/// Newest first.
inline constexpr std::array<std::string_view, 4> handshake_revisions{"2025-11-25", "2025-06-18",
                                                                     "2025-03-26", "2024-11-05"};

boost::json::array supported_revisions();
boost::json::object server_info();

/// The result of `initialize` or `server/discover`, but for what the revision adds.
boost::json::object introduction(bool can_subscribe);

/// The result of a method that lists something, if `method` is one.
std::optional<boost::json::object> listing(std::string_view method);

}  // namespace dibs::mcp
