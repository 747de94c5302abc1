#pragma once

#include <optional>

#include "messages/tools/catalog.hpp"

/// MCP's resources. Each is the reply of a tool, and its query is that tool's arguments.
namespace dibs::mcp {

boost::json::array resource_list();
boost::json::array resource_templates();

struct ResourceCall {
  const tools::Tool* tool;
  boost::json::object arguments;
};

std::optional<ResourceCall> call_for_resource(std::string_view uri);

}  // namespace dibs::mcp
