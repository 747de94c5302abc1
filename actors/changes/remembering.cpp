#include <fmt/core.h>

#include "actors/changes/calls.hpp"
#include "analysis/project/reach.hpp"
#include "analysis/project/witnesses.hpp"
#include "rules/sorted_set.hpp"

namespace dibs::actors {
namespace {

rules::Staleness staleness_in(const analysis::Project& project) {
  return [&project](const MemoryRecord& record) {
    return analysis::Witnesses{project}.staleness(record);
  };
}

Problem check_known(const rules::MemoryBook& book, const std::vector<MemoryId>& ids,
                    const char* field) {
  if (std::ranges::all_of(ids, [&](MemoryId id) { return book.find(id) != nullptr; })) return {};
  return Refusal{
      Code::not_found,
      fmt::format("{} names no memory record. get_relevant_memory gives their ids.", field), field};
}

}  // namespace

rules::MemoryBook& ChangeCalls::memory() {
  if (shared_.memory) return *shared_.memory;
  const auto records =
      engine_.read([](persistence::History& history) { return history.changes().memory(); });
  rules::MemoryBook& book = shared_.memory.emplace();
  for (const MemoryRecord& record : records) book.apply(record);
  return book;
}

MemoryWritten ChangeCalls::draft(RecordType type, std::string statement,
                                 const std::vector<std::string>& subjects,
                                 std::optional<std::string> agent,
                                 const analysis::Project& project) {
  auto record = std::make_shared<MemoryRecord>(MemoryRecord{
      memory().next_id(), type, std::move(statement), {}, {}, std::move(agent), engine_.now()});
  for (const std::string& subject : subjects) record->subjects.push_back({as_utf8(subject)});
  analysis::Witnesses{project}.testify(*record);
  return {std::move(record)};
}

void ChangeCalls::learn(std::span<const Event> committed) {
  for (const Event& event : committed) {
    if (const auto* written = std::get_if<MemoryWritten>(std::get_if<ChangeEvent>(&event)))
      memory().apply(*written->record);
  }
}

void ChangeCalls::record_incident(std::vector<Event> events, std::string statement,
                                  const std::vector<std::string>& subjects,
                                  const std::string& agent) {
  const analysis::ProjectRef project = analyse();
  const std::lock_guard lock{shared_.records_mutex};
  events.emplace_back(draft(RecordType::incident, std::move(statement), subjects, agent, *project));
  engine_.write(events);
  learn(events);
}

void ChangeCalls::record_shell_writes(const rules::Editor& agent,
                                      const std::vector<std::string>& paths) {
  std::vector<ChangeRecord> changes = changes_of(engine_, agent.identity);
  std::vector<Event> events;
  for (ChangeRecord& change : changes) {
    change.shell_writes.insert(change.shell_writes.end(), paths.begin(), paths.end());
    make_set(change.shell_writes);
    events.push_back(written(std::move(change)));
  }
  record_incident(
      std::move(events),
      fmt::format("A shell command of {} changed this while another agent held it.", agent.name),
      paths, agent.name);
}

Recollection ChangeCalls::recall(const Recall& call, const analysis::Project& project,
                                 std::span<const std::string> neighbours) {
  const std::lock_guard lock{shared_.records_mutex};
  return memory().recall(call, neighbours, staleness_in(project));
}

Result<Recollection> ChangeCalls::run(Recall call) {
  if (auto problem = resolve(call.scope, "scope")) return *problem;
  if (call.intent_id) {
    const IntentRef intent = read_change(engine_, *call.intent_id).intent;
    if (!intent) return change_not_found();
    for (const FileEntry& entry : intent->files) call.scope.push_back(entry.file_path);
  } else if (call.scope.empty() && call.symbols.empty() && !call.query) {
    return bad_argument("scope", "is required, unless you give intent_id, symbols or query.");
  }
  const analysis::ProjectRef project = analyse();
  return recall(call, *project,
                analysis::reach_of(*project, rules::PathSet{call.scope}).neighbours);
}

Result<Memory> ChangeCalls::run(Remember call) {
  if (auto problem = resolve(call.subject_paths, "subject_paths")) return *problem;
  // A note on whole files needs no parsing, and no look at the rest of the worktree.
  const bool is_on_files =
      call.symbols.empty() && std::ranges::all_of(call.subject_paths, rules::is_one_file);
  const analysis::ProjectRef project =
      is_on_files
          ? std::make_shared<analysis::Project>(workspace_.worktree().snapshot(call.subject_paths),
                                                std::vector<analysis::Source>{})
          : analyse();
  const std::lock_guard lock{shared_.records_mutex};
  rules::MemoryBook& book = memory();
  auto& remembered = shared_.core.commons().remembered;
  const auto& retry = engine_.caller().retry;
  const Subject earlier =
      retry ? remembered.recall(*retry, engine_.now()).value_or(Subject{}) : Subject{};
  if (earlier.memory) return book.present(*book.find(*earlier.memory), staleness_in(*project));
  if (auto problem = check_known(book, call.supersedes, "supersedes")) return *problem;
  if (auto problem = check_known(book, call.contradicts, "contradicts")) return *problem;

  MemoryRecord record =
      *draft(call.record_type, std::move(call.statement), call.subject_paths, call.agent, *project)
           .record;
  for (std::string& symbol : call.symbols) record.symbols.push_back({std::move(symbol)});
  record.supersedes = std::move(call.supersedes);
  record.contradicts = std::move(call.contradicts);
  analysis::Witnesses{*project}.testify(record);
  std::vector<Event> events{MemoryWritten{std::make_shared<MemoryRecord>(record)}};
  if (retry) events.emplace_back(CallRemembered{*retry, engine_.now(), {.memory = record.id}});
  engine_.write(events);
  learn(events);
  if (retry) remembered.apply(std::get<CallRemembered>(events.back()));
  return book.present(record, staleness_in(*project));
}

}  // namespace dibs::actors
