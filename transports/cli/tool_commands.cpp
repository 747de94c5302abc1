#include "transports/cli/tool_commands.hpp"

#include <fmt/format.h>

#include "messages/json.hpp"
#include "messages/tools/catalog.hpp"
#include "transports/cli/commands.hpp"

namespace dibs::cli {
namespace {

constexpr auto groups = std::to_array<std::pair<const char*, const char*>>(
    {{"intent", "Claims, with all their options"},
     {"plan", "Make plans and take their tasks"},
     {"change", "Have edits checked against a scope"},
     {"memory", "Search and add notes about files"}});

std::string kebab_case(std::string_view name) {
  std::string spelled;
  for (const char c : name) {
    if (c == '_' || std::isupper(c) != 0) spelled += '-';
    if (c != '_') spelled += static_cast<char>(std::tolower(c));
  }
  return spelled;
}

CLI::Option* add_option(CLI::App& command, const tools::Parameter& parameter, bool is_positional) {
  const std::string name = kebab_case(parameter.name);
  const json::object& item =
      parameter.is_list ? parameter.schema.at("items").as_object() : parameter.schema;
  std::string help{parameter.help};
  if (const json::value* preset = item.if_contains("default"))
    help += fmt::format(" Default: {}.", json::serialize(*preset));
  if (parameter.is_required) help += " Required.";
  help = trim(help);
  if (item.at("type") == "boolean") return command.add_flag("--" + name, std::as_const(help));

  CLI::Option* option =
      command.add_option("--" + name + (is_positional ? ',' + CLI::detail::to_lower(name) : ""));
  option->description(help)->type_name(parameter.holds_paths         ? "PATH"
                                       : item.at("type") == "object" ? "JSON"
                                       : item.at("type") == "string" ? "TEXT"
                                                                     : "NUMBER");
  if (const json::value* choices = item.if_contains("enum"))
    option->type_name(CLI::detail::join(json::value_to<std::vector<std::string>>(*choices), "|"));
  if (parameter.is_list)
    option->expected(1, CLI::detail::expected_max_vector_size)->allow_extra_args();
  if (name == "claimed-by" || name == "closed-by" || name == "agent" || name == "agent-id") {
    if (parameter.is_required || command.get_parent()->get_name() != "intent")
      option->envname("DIBS_AGENT");
  }
  return option;
}

/// Numbers and objects stay text, which the tools read as they do from any client.
json::value value_of(const CLI::Option& option, const tools::Parameter& parameter,
                     const Invocation& invocation) {
  if (!parameter.is_list) return json::string{option.results().back()};
  json::array items;
  for (const std::string& item : option.results()) {
    const bool is_path = parameter.holds_paths && !item.starts_with("{\"");
    items.emplace_back(is_path ? path_from_top(item, invocation.root, invocation.location())
                               : item);
  }
  return items;
}

void add_tool(CLI::App& parent, Invocation& invocation, const std::string& name,
              const tools::Tool& tool) {
  const auto options = std::make_shared<std::vector<std::pair<tools::Parameter, CLI::Option*>>>();
  const auto input = std::make_shared<std::string>();
  CLI::App* command = add_command(
      parent, invocation, name, std::string{tool.help}, [&invocation, &tool, options, input] {
        json::value given = input->empty() ? json::object{} : read_json_file(*input);
        if (!given.is_object()) throw std::runtime_error("--input must hold a JSON object");
        for (const auto& [parameter, option] : *options) {
          if (option->count() == 0 && parameter.is_required && input->empty())
            throw CLI::RequiredError{option->get_name()};
          if (option->count() == 0) continue;
          json::value& owner =
              parameter.parent.empty() ? given : given.get_object()[parameter.parent];
          (owner.is_object() ? owner.get_object() : owner.emplace_object())[parameter.name] =
              value_of(*option, parameter, invocation);
        }
        return call_and_show(invocation.location(), tool.name, std::move(given),
                             invocation.as_json);
      });
  bool takes_positionals = true;
  std::vector<tools::Parameter> parameters = tool.parameters();
  for (tools::Parameter& parameter : parameters) {
    // The command's own --root names the worktree.
    if (parameter.name == "root") continue;
    takes_positionals =
        takes_positionals && (parameter.is_required ||
                              (options->empty() && (parameter.is_list || parameters.size() == 1)));
    CLI::Option* option = add_option(*command, parameter, takes_positionals);
    takes_positionals = takes_positionals && !parameter.is_list;
    options->emplace_back(std::move(parameter), option);
  }
  command->add_option("--input", *input, "More arguments as a JSON object; - for standard input")
      ->type_name("FILE");
  with_json_flag(command, invocation);
}

}  // namespace

CLI::App* add_command(CLI::App& parent, Invocation& invocation, const std::string& name,
                      const std::string& help, std::function<int()> action) {
  return parent.add_subcommand(name, help)->callback([&invocation, action = std::move(action)] {
    invocation.exit_status = action();
  });
}

CLI::App* with_json_flag(CLI::App* command, Invocation& invocation) {
  command->add_flag("--json", invocation.as_json, "Print JSON");
  return command;
}

void add_tool_commands(CLI::App& app, Invocation& invocation,
                       const std::function<bool(std::string_view)>& is_wanted) {
  for (const auto& [name, help] : groups) app.add_subcommand(name, help)->require_subcommand(1);
  for (const tools::Tool& tool : tools::all_tools()) {
    const auto space = tool.command.find(' ');
    const std::string group{tool.command.substr(0, space)};
    if (group.empty() || !is_wanted(group)) continue;
    add_tool(space == std::string_view::npos ? app : *app.get_subcommand(group), invocation,
             std::string{tool.command.substr(space + 1)}, tool);
  }
}

}  // namespace dibs::cli
