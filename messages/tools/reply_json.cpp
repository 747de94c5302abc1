#include "messages/json.hpp"
#include "messages/page.hpp"
#include "messages/tools/catalog.hpp"

namespace dibs {

template <class T>
std::size_t listed_bytes(const T& item) {
  JsonStyle style = JsonStyle::reply();
  style.inside_list = true;
  return to_json(item, style).size();
}

template std::size_t listed_bytes(const Intent&);
template std::size_t listed_bytes(const HeldFile&);
template std::size_t listed_bytes(const Task&);
template std::size_t listed_bytes(const LogEntry&);
template std::size_t listed_bytes(const Memory&);
template std::size_t listed_bytes(const std::string&);
template std::size_t listed_bytes(const PlanInBrief&);

std::string tools::reply_json(const Outcome& outcome, const std::vector<std::string>& warnings,
                              bool is_cut) {
  const JsonStyle style = is_cut ? JsonStyle::reply() : JsonStyle::uncut_reply();
  JsonArena arena;
  json::value reply(arena.storage());
  const bool is_refusal = std::holds_alternative<Refusal>(outcome.reply);
  write_json(is_refusal ? reply.emplace_object()["error"] : reply, outcome.reply, style);
  if (!outcome.notices.empty()) write_json(reply.get_object()["notices"], outcome.notices, style);
  for (const std::string& warning : warnings) {
    json::value& all = reply.get_object()["warnings"];
    (all.is_array() ? all.get_array() : all.emplace_array()).emplace_back(warning);
  }
  std::string text;
  append_serialized(text, reply);
  return text;
}

}  // namespace dibs
