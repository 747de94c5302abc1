#include "transports/mcp/resources.hpp"

#include <boost/url/parse.hpp>

namespace dibs::mcp {
namespace {

namespace json = boost::json;

constexpr std::array<std::string_view, 3> names{"status", "log", "contention"};

json::object describe(std::string_view name, const char* key, std::string_view query = {}) {
  return {{key, "dibs://" + std::string{name} + std::string{query}},
          {"name", name},
          {"description", tools::find_tool(name)->help},
          {"mimeType", "application/json"}};
}

}  // namespace

json::array resource_list() {
  json::array list;
  for (const std::string_view name : names) list.push_back(describe(name, "uri"));
  return list;
}

json::array resource_templates() {
  return json::array(1, describe("log", "uriTemplate", "{?after}"));
}

std::optional<ResourceCall> call_for_resource(std::string_view uri) {
  const auto url = boost::urls::parse_uri(uri);
  if (!url || url->scheme() != "dibs" || !url->encoded_path().empty() ||
      std::ranges::count(names, url->host()) == 0)
    return std::nullopt;
  ResourceCall call{tools::find_tool(url->host())};
  for (const auto& parameter : url->params()) call.arguments[parameter.key] = parameter.value;
  return call;
}

}  // namespace dibs::mcp
