#include "actors/readers/log_page.hpp"

#include <fmt/format.h>

#include "messages/page.hpp"
#include "rules/paths/path_set.hpp"

namespace dibs::actors {
namespace {

/// Other reads of the history wait meanwhile.
constexpr std::uint64_t most_scanned = 10'000;

/// Turns an event into its entry. What has been deleted since shows only its deletion.
class Narrator {
 public:
  explicit Narrator(persistence::History& history) : history_(history) {}

  template <class... Facts>
  std::optional<LogEntry> operator()(const std::variant<Facts...>& event) const {
    const auto narrate = [this]<class Fact>(const Fact& fact) {
      std::optional<LogEntry> entry = (*this)(fact);
      if constexpr (requires { Fact::event_type; }) {
        if (entry) entry->type = Fact::event_type;
      }
      if constexpr (requires { fact.at; }) {
        if (entry) entry->at = fact.at;
      }
      return entry;
    };
    return std::visit(narrate, event);
  }

  std::optional<LogEntry> operator()(const IntentCreated& event) const {
    return written(*event.intent);
  }
  std::optional<LogEntry> operator()(const IntentUpdated& event) const {
    auto entry = written(*event.intent);
    if (entry) entry->by = event.by;
    return entry;
  }
  std::optional<LogEntry> operator()(const IntentGranted& event) const {
    return about(event.id, IntentStatus::active);
  }
  std::optional<LogEntry> operator()(const IntentPickedUp& event) const {
    return about(event.id, IntentStatus::active);
  }
  std::optional<LogEntry> operator()(const IntentDeleted& event) const {
    return LogEntry{.intent_id = event.id};
  }

  std::optional<LogEntry> operator()(const IntentClosed& event) const {
    auto entry = about(event.id, event.status);
    if (entry) entry->by = event.by;
    return entry;
  }

  std::optional<LogEntry> operator()(const PlanChanged& event) const {
    const persistence::PlanHistory& plans = history_.plans();
    LogEntry entry{.at = event.progress.updated_at, .plan_id = plans.id_of(event.plan)};
    if (entry.plan_id == "") return std::nullopt;
    const auto& counts = event.progress.counts;
    std::string summary =
        fmt::format("{} of {} tasks completed", counts[TaskStatus::completed], counts.total());
    if (const auto* moved =
            event.changes.empty() ? nullptr : std::get_if<TaskMoved>(&event.changes.back())) {
      entry.agent = moved->state->assigned_to;
      summary = fmt::format("{} is {}; {}", plans.id_of(event.plan, moved->task),
                            name_of(moved->state->status), summary);
    }
    entry.description = std::move(summary);
    return entry;
  }

  std::optional<LogEntry> operator()(const PlanDeleted& /*event*/) const { return LogEntry{}; }

  std::optional<LogEntry> operator()(const ChangeWritten& event) const {
    auto entry = about(event.record->id, std::nullopt);
    if (entry)
      entry->description = (event.record->acceptance ? "Accepted: " : "") + event.record->purpose;
    return entry;
  }

  std::optional<LogEntry> operator()(const MemoryWritten& event) const {
    const MemoryRecord& record = *event.record;
    LogEntry entry{.at = record.created_at, .agent = record.agent, .description = record.statement};
    for (const Witness& subject : record.subjects) entry.files.push_back(subject.name);
    return entry;
  }

  std::optional<LogEntry> operator()(const ReceiptIssued& event) const {
    return LogEntry{.description = event.reference.receipt_id.text()};
  }
  std::optional<LogEntry> operator()(const EditDenied& event) const {
    if (!history_.find_intent(event.holder)) return std::nullopt;
    return LogEntry{.intent_id = event.holder, .agent = event.agent, .files = {event.path}};
  }

  std::optional<LogEntry> operator()(const HistoryPruned& event) const {
    return LogEntry{.description = "before " + format_time(event.before)};
  }

  std::optional<LogEntry> operator()(const CallRemembered& /*event*/) const { return std::nullopt; }
  std::optional<LogEntry> operator()(const SilenceNoted& /*event*/) const { return std::nullopt; }

 private:
  static LogEntry entry_of(const Intent& intent, std::optional<IntentStatus> status) {
    LogEntry entry{.intent_id = intent.id,
                   .agent = intent.claimed_by,
                   .status = status,
                   .description = intent.description};
    entry.files = paths_of(intent.files);
    return entry;
  }

  [[nodiscard]] std::optional<LogEntry> about(IntentId id,
                                              std::optional<IntentStatus> status) const {
    const IntentRef intent = history_.find_intent(id);
    return intent ? std::optional{entry_of(*intent, status)} : std::nullopt;
  }

  [[nodiscard]] std::optional<LogEntry> written(const Intent& intent) const {
    if (!history_.find_intent(intent.id)) return std::nullopt;
    LogEntry entry = entry_of(intent, intent.status);
    entry.at = intent.updated_at;
    return entry;
  }

  persistence::History& history_;
};

}  // namespace

LogPage page_of_log(persistence::History& history, const ReadLog& call) {
  const rules::PathSet wanted{paths_of(call.files)};
  const auto is_wanted = [&](const std::string& path) { return wanted.overlaps(path); };

  const std::uint64_t first = std::min(static_cast<std::uint64_t>(call.after), history.sequence());
  LogPage page{.after = first, .last = history.sequence()};
  if (call.only_position) return {.after = page.last, .last = page.last};
  PageFiller filler{page.events, limits::page_items};
  std::uint64_t scanned = 0;
  history.events_after(first, [&](const Event& event, std::uint64_t sequence) {
    page.after = sequence;
    if (auto entry = Narrator{history}(event);
        entry && (call.files.empty() || std::ranges::any_of(entry->files, is_wanted))) {
      entry->sequence = sequence;
      filler.add(std::move(*entry));
    }
    return !filler.is_full() && ++scanned < most_scanned;
  });
  return page;
}

}  // namespace dibs::actors
