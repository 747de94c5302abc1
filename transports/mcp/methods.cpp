#include "transports/mcp/methods.hpp"

#include <boost/json/value.hpp>

#include "messages/tools/catalog.hpp"
#include "transports/mcp/resources.hpp"
#include "transports/version.hpp"

namespace dibs::mcp {
namespace {

namespace json = boost::json;

constexpr std::string_view instructions =
    "Other agents work in this repository too. Before you edit files, claim them with "
    "file_intent_create, under one name of your own. Edit only while canProceed is true; "
    "otherwise call file_intent_wait. Call file_intent_complete as soon as you are done. "
    "To work on a shared plan, call actionPlan_claim_next: it gives you a task and its files. "
    "To have your edits checked, claim with start_controlled_change instead, and end with "
    "finish_controlled_change.";

json::array tool_list() {
  json::array list;
  for (const tools::Tool& tool : tools::all_tools()) {
    if (!tool.is_listed) continue;
    json::object hints;
    if (tool.effect == tools::Effect::reads) hints["readOnlyHint"] = true;
    if (tool.effect == tools::Effect::changes) hints["destructiveHint"] = false;
    hints["openWorldHint"] = false;
    list.push_back(json::object{{"name", tool.name},
                                {"description", tool.help},
                                {"inputSchema", tool.input_schema()},
                                {"annotations", std::move(hints)}});
  }
  return list;
}

json::object list_named(std::string_view name, json::array items = {}) {
  json::object result;
  result[name] = std::move(items);
  return result;
}

}  // namespace

json::array supported_revisions() {
  json::array revisions(handshake_revisions.begin(), handshake_revisions.end());
  revisions.emplace(revisions.begin(), stateless_revision);
  return revisions;
}

json::object server_info() {
  return {{"name", "dibs"}, {"version", version}};
}

json::object introduction(bool can_subscribe) {
  const json::object none;
  json::object resources;
  resources["subscribe"] = can_subscribe;
  return {
      {"capabilities", json::object{{"tools", none}, {"resources", resources}, {"prompts", none}}},
      {"instructions", instructions}};
}

std::optional<json::object> listing(std::string_view method) {
  if (method == "tools/list") return list_named("tools", tool_list());
  if (method == "prompts/list") return list_named("prompts");
  if (method == "resources/list") return list_named("resources", resource_list());
  if (method == "resources/templates/list")
    return list_named("resourceTemplates", resource_templates());
  return std::nullopt;
}

}  // namespace dibs::mcp
