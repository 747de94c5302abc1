#pragma once

#include "messages/intents/values.hpp"

/// The journal, as people and programs read it.
namespace dibs {

/// One event. Which fields it has depends on its type.
struct LogEntry {
  /// Rises with each event. Those of dibs's own book-keeping leave gaps.
  std::uint64_t sequence = 0;
  std::string type;
  std::optional<Instant> at;
  std::optional<IntentId> intent_id;
  std::optional<std::string> plan_id;
  std::optional<std::string> agent;
  /// The intent's, just after the event.
  std::optional<IntentStatus> status;
  /// Who closed the intent, or updated another's.
  std::optional<std::string> by;
  OptionalList<std::string> files;
  std::optional<std::string> description;
};
BOOST_DESCRIBE_STRUCT(LogEntry, (),
                      (sequence, type, at, intent_id, plan_id, agent, status, by, files,
                       description))

struct LogPage {
  PageItems<LogEntry> events;
  /// The `after` of the next call.
  std::uint64_t after = 0;
  /// Where the log ended.
  std::uint64_t last = 0;
};
BOOST_DESCRIBE_STRUCT(LogPage, (), (events, after, last))

struct ReadLog {
  using Reply = LogPage;
  double after = 0;
  Files files;
  double wait_seconds = 0;
  bool only_position = false;
};

}  // namespace dibs
