#include "transports/cli/render.hpp"

#include "messages/text.hpp"
#include "transports/table.hpp"

#include <fmt/format.h>

namespace dibs::cli {
namespace {

namespace json = boost::json;

/// What a table shows of an object that has too many members for one line.
constexpr auto telling_keys = std::to_array<std::string_view>(
    {"id",       "intentId",    "intent_id", "planId",    "name",       "status",
     "type",     "kind",        "agent",     "claimedBy", "assignedTo", "priority",
     "blocking", "file",        "line",      "files",     "subjects",   "dependencies",
     "intent",   "description", "statement", "message"});
constexpr std::size_t most_columns = 5;

/// An object in a list stands for itself by its first member, which names it.
std::string text_of(const json::value& value) {
  if (value.is_string()) return std::string{value.get_string()};
  if (value.is_object())
    return value.get_object().empty() ? "" : text_of(value.get_object().begin()->value());
  if (value.is_double()) return fmt::to_string(value.get_double());
  if (!value.is_array()) return json::serialize(value);
  std::string text;
  for (const json::value& item : value.get_array())
    text += (text.empty() ? "" : ", ") + text_of(item);
  return text;
}

std::string table_of(const json::array& items) {
  Row keys;
  for (const json::value& item : items) {
    for (const auto& member : item.as_object()) {
      const bool is_shown = item.as_object().size() <= most_columns ||
                            std::ranges::count(telling_keys, std::string_view{member.key()}) > 0;
      if (is_shown && std::ranges::count(keys, std::string_view{member.key()}) == 0)
        keys.emplace_back(member.key());
    }
  }
  std::vector<Row> rows{keys};
  for (const json::value& item : items) {
    Row& row = rows.emplace_back();
    for (const std::string& key : keys)
      row.push_back(key == keys.back() && item.as_object().contains(key) ? text_of(item.at(key))
                                                                         : cell_of(item, key));
  }
  return format_table(std::move(rows));
}

void add_members(const json::object& object, const std::string& prefix, std::vector<Row>& rows,
                 std::string& tables) {
  for (const auto& member : object) {
    const std::string key = prefix + std::string{member.key()};
    const json::value& value = member.value();
    if (value.is_object()) {
      add_members(value.get_object(), key + '.', rows, tables);
    } else if (value.is_array() && !value.get_array().empty() && value.get_array()[0].is_object()) {
      tables += '\n' + heading(key) + table_of(value.get_array());
    } else if (std::string text = text_of(value); !text.empty()) {
      rows.push_back({key, std::move(text)});
    }
  }
}

}  // namespace

std::string cell_of(const json::value& object, std::string_view key) {
  constexpr std::size_t widest = 60;
  const json::value* value = object.as_object().if_contains(key);
  const std::string text = value == nullptr ? "" : text_of(*value);
  return text.size() > widest ? std::string{shorten(text, widest)} + "…" : text;
}

std::string render(const json::object& reply) {
  std::vector<Row> rows;
  std::string tables;
  add_members(reply, "", rows, tables);
  if (rows.empty()) return tables.empty() ? "None.\n" : tables.substr(1);
  return format_table(std::move(rows)) + tables;
}

}  // namespace dibs::cli
