#include "messages/events.hpp"

#include "messages/json.hpp"

namespace dibs {

void write_events(std::span<const Event> events, std::string& lines) {
  for (const Event& event : events) {
    append_json(lines, event, JsonStyle::stored());
    lines += '\n';
  }
}

std::vector<Event> read_events(std::string_view lines) {
  std::vector<Event> events;
  while (!lines.empty()) {
    const auto line = lines.substr(0, lines.find('\n'));
    events.push_back(parse_stored<Event>(line));
    lines.remove_prefix(std::min(lines.size(), line.size() + 1));
  }
  return events;
}

}  // namespace dibs
