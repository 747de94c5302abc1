#pragma once

#include <boost/json/object.hpp>

#include <span>

#include "messages/calls.hpp"
#include "messages/tools/declaration.hpp"

/// The tools by name, for transports.
namespace dibs::tools {

/// An argument, or a field of an object that is one, as a command line needs to know it.
struct Parameter {
  /// The argument that holds it, if any.
  std::string_view parent;
  std::string_view name;
  std::string_view help;
  bool is_required = false;
  bool is_list = false;
  bool holds_paths = false;
  boost::json::object schema;
};

struct Tool : About {
  boost::json::object (*input_schema)();
  /// A call may stay open until something happens, and so can be cancelled.
  bool may_wait;
  std::vector<Parameter> (*parameters)();
};

/// In the order of `Command`'s alternatives.
std::span<const Tool> all_tools();

/// Null if no tool has this name.
const Tool* find_tool(std::string_view name);

struct DecodedCall {
  Result<Command> command;
  std::vector<std::string> warnings;
};

/// `arguments` is an object, a string that holds one, or null.
DecodedCall decode_call(const Tool& tool, const boost::json::value& arguments);

/// The one JSON object that a caller gets, compact. Long lists and texts are cut to what agents can
/// take in, if it `is_cut`.
std::string reply_json(const Outcome& outcome, const std::vector<std::string>& warnings,
                       bool is_cut = true);

}  // namespace dibs::tools
