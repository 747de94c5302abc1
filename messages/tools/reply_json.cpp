#include "messages/json_writer.hpp"
#include "messages/page.hpp"
#include "messages/tools/catalog.hpp"

namespace dibs {

template <class T>
std::size_t listed_bytes(const T& item) {
  JsonStyle style = JsonStyle::reply();
  style.inside_list = true;
  // Kept, so that its memory is used again.
  thread_local std::string text;
  text.clear();
  JsonWriter{text}.write(item, style);
  return text.size();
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
  std::string text;
  text.reserve(limits::kibibyte);
  JsonWriter writer{text};
  JsonWriter::Remarks remarks;
  writer.open_object();
  std::visit(Overloaded{[&](const Refusal& refusal) {
                          writer.write_key("error");
                          writer.write(refusal, style);
                        },
                        [&](const auto& reply) { writer.write_members(reply, style, remarks); }},
             outcome.reply);
  if (!outcome.notices.empty()) {
    writer.write_key("notices");
    writer.write(outcome.notices, style);
  }
  remarks.warnings.insert(remarks.warnings.end(), warnings.begin(), warnings.end());
  writer.close_object(remarks);
  return text;
}

}  // namespace dibs
