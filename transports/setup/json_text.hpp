#pragma once

#include <boost/json.hpp>

#include <string>
#include <vector>

/// Edits JSON settings as text, so that their comments, order and layout stay. Each function throws
/// if the text is not a JSON object, or has something of another type where an entry belongs.
namespace dibs::setup {

struct JsonEntry {
  std::vector<std::string> path;
  boost::json::value value;
  /// `path` names a list of hooks, and `value` is to be one of them.
  bool is_hook = false;
  /// It may be taken out only with all else.
  bool is_needed_by_all = false;
};

/// An entry that is there already stays as its user has it.
std::string add_entries(std::string text, const std::vector<JsonEntry>& entries);

/// Takes out what they leave empty too. If nothing is left, the result is empty.
std::string remove_entries(std::string text, const std::vector<JsonEntry>& entries);

/// What the MCP server named dibs runs; empty if there is none.
std::string server_command(const std::string& text);

/// Whether the top-level setting `key` is true.
bool is_set(const std::string& text, const std::string& key);

}  // namespace dibs::setup
