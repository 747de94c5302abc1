#include "messages/tools/catalog.hpp"

#include "messages/tools/all.hpp"
#include "messages/tools/schema.hpp"

namespace dibs::tools {
namespace {

template <class Call>
constexpr bool may_wait = requires(Call call) {
  call.timeout_seconds;
}
|| requires(Call call) {
  call.wait_seconds;
};

template <class... Commands>
constexpr auto make_table(std::type_identity<std::variant<Commands...>>) {
  return std::array{
      Tool{declaration<Commands>.about, object_schema<Commands>, may_wait<Commands>}...};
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
