#include "transports/cli/reference.hpp"

#include <fmt/format.h>

#include <boost/json.hpp>

#include "messages/tools/catalog.hpp"

namespace dibs::cli {
namespace {

namespace json = boost::json;

std::string type_of(const json::object& schema) {
  if (const auto* items = schema.if_contains("items"))
    return "list of " + type_of(items->as_object());
  if (const auto* values = schema.if_contains("enum")) {
    return fmt::format("`{}`",
                       fmt::join(json::value_to<std::vector<std::string>>(*values), "`, `"));
  }
  auto type = json::value_to<std::string>(schema.at("type"));
  if (const auto* least = schema.if_contains("minimum")) type += " from " + json::serialize(*least);
  if (const auto* most = schema.if_contains("maximum")) type += " to " + json::serialize(*most);
  return type;
}

std::string default_of(const json::object& owner, std::string_view name,
                       const json::object& schema) {
  if (const auto* required = owner.if_contains("required")) {
    for (const json::value& required_name : required->as_array()) {
      if (required_name.as_string() == name) return "required";
    }
  }
  const auto* value = schema.if_contains("default");
  return value == nullptr ? "" : fmt::format("`{}`", json::serialize(*value));
}

void add_rows(std::string& text, const json::object& owner, const std::string& prefix) {
  const auto* properties = owner.if_contains("properties");
  if (properties == nullptr) return;
  for (const auto& property : properties->as_object()) {
    const json::object& schema = property.value().as_object();
    const std::string name = prefix + std::string{property.key()};
    const auto* help = schema.if_contains("description");
    text += fmt::format("| `{}` | {} | {} | {} |\n", name, type_of(schema),
                        default_of(owner, property.key(), schema),
                        help == nullptr ? "" : help->as_string().c_str());
    add_rows(text, schema, name + '.');
    if (const auto* items = schema.if_contains("items"))
      add_rows(text, items->as_object(), name + "[].");
  }
}

}  // namespace

std::string tool_reference() {
  std::string text =
      "# Tools\n\n`dibs tools` prints this page from the tools' declarations. "
      "[calls.md](calls.md) has what all tools share.\n";
  for (const tools::Tool& tool : tools::all_tools()) {
    if (!tool.is_listed) continue;
    text +=
        fmt::format("\n## {}\n\n{}\n\n| argument | type | default | |\n| --- | --- | --- | --- |\n",
                    tool.name, tool.help);
    add_rows(text, tool.input_schema(), "");
  }
  return text;
}

}  // namespace dibs::cli
