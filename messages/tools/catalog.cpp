#include "messages/tools/catalog.hpp"

#include "messages/tools/all.hpp"
#include "messages/tools/schema.hpp"

namespace dibs::tools {
namespace {

template <class T>
using WithoutOptional =
    boost::mp11::mp_eval_if_c<!is_a<T, std::optional>, T, boost::mp11::mp_front, T>;

template <class Call>
constexpr bool may_wait = requires(Call call) {
  call.timeout_seconds;
}
|| requires(Call call) {
  call.wait_seconds;
};

template <class T>
std::vector<Parameter> parameters_of() {
  std::vector<Parameter> parameters;
  const json::object schema = object_schema<T>();
  for_each_field<T>([&]<class F>(const F& field) {
    using Value = WithoutOptional<typename F::Value>;
    if (!field.is_listed) return;
    if constexpr (Declared<Value>) {
      for (Parameter& inner : parameters_of<Value>()) {
        inner.parent = field.name;
        inner.is_required = false;
        parameters.push_back(std::move(inner));
      }
    } else {
      const bool holds_paths = std::is_base_of_v<Files, Value> ||
                               (List<Value> && field.bounds.bytes == limits::path_bytes);
      parameters.push_back({{},
                            field.name,
                            field.help,
                            field.is_required,
                            List<Value>,
                            holds_paths,
                            schema.at("properties").at(field.name).as_object()});
    }
  });
  return parameters;
}

template <class... Commands>
constexpr auto make_table(std::type_identity<std::variant<Commands...>>) {
  return std::array{Tool{declaration<Commands>.about, object_schema<Commands>, may_wait<Commands>,
                         parameters_of<Commands>}...};
}

constexpr auto table = make_table(std::type_identity<Command>{});

}  // namespace

std::span<const Tool> all_tools() {
  return table;
}

const Tool* find_tool(std::string_view name) {
  const auto* const found = std::ranges::find_if(table, [&](const Tool& tool) {
    return tool.name == name || (!tool.alias.empty() && tool.alias == name);
  });
  return found == table.end() ? nullptr : found;
}

}  // namespace dibs::tools
