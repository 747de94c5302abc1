#include "messages/tools/all.hpp"
#include "messages/tools/catalog.hpp"
#include "messages/tools/decode.hpp"

namespace dibs::tools {

DecodedCall decode_call(const Tool& tool, const json::value& arguments) {
  static const json::value no_arguments = json::object{};
  Decoder decoder;
  Command command;
  const auto index = static_cast<std::size_t>(&tool - all_tools().data());
  Problem problem = boost::mp11::mp_with_index<std::variant_size_v<Command>>(index, [&](auto i) {
    return decoder.read(arguments.is_null() ? no_arguments : arguments, command.emplace<i>(), {});
  });
  if (!problem) return {std::move(command), std::move(decoder.warnings)};
  if (problem->field == "") problem = bad_argument("arguments", "must be a JSON object.");
  return {std::move(*problem), std::move(decoder.warnings)};
}

}  // namespace dibs::tools
