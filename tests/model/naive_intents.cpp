#include "tests/model/naive_intents.hpp"

#include <algorithm>
#include <cmath>
#include "rules/hash_map.hpp"

namespace dibs::test {
namespace {

using namespace std::chrono_literals;
using Table = std::map<std::string, std::string>;

/// Each path, and the real files that it covers, as letters. `x` is a file that matches both
/// `src/*.ts` and `src/a*` and has no entry of its own.
const Table covered_files{{"a.ts", "a"},      {"b.ts", "b"},       {"c.md", "c"},
                          {"src/a.md", "d"},  {"src/b.ts", "e"},   {"src/", "dex"},
                          {"src/*.ts", "ex"}, {"src/a*", "dx"},    {"**/*.md", "cd"},
                          {"{a,b}.ts", "ab"}, {"lib/one.ts", "f"}, {"lib/two.ts", "g"}};

/// The same for sections.
const Table covered_parts{{"L1-10", "a"},  {"L10-20", "ab"},        {"L15-30", "b"},
                          {"Button", "g"}, {"Button.render", "gi"}, {"render", "i"}};

std::vector<std::string> keys_of(const Table& table) {
  std::vector<std::string> keys;
  for (const auto& [key, value] : table) keys.push_back(key);
  return keys;
}

bool paths_meet(const FileEntry& a, const FileEntry& b) {
  // The same table as bits, since the model asks it more than anything else.
  static const auto bits = [] {
    StringMap<unsigned> table;
    for (const auto& [path, files] : covered_files) {
      for (const char file : files) table[path] |= 1U << (file - 'a');
    }
    return table;
  }();
  return (bits.at(a.file_path) & bits.at(b.file_path)) != 0;
}

bool sections_meet(const std::string& a, const std::string& b) {
  if (a.starts_with('L') != b.starts_with('L')) return true;
  return covered_parts.at(a).find_first_of(covered_parts.at(b)) != std::string::npos;
}

bool entries_conflict(const FileEntry& a, const FileEntry& b) {
  if (!paths_meet(a, b)) return false;
  if (a.intent_level == 4 || b.intent_level == 4) return true;
  if (a.intent_level == 1 || b.intent_level == 1) return false;
  bool meet = a.target_sections.empty() || b.target_sections.empty();
  for (const auto& left : a.target_sections) {
    for (const auto& right : b.target_sections) meet = meet || sections_meet(left, right);
  }
  return meet;
}

bool any_pair(const Files& left, const Files& right,
              bool (*test)(const FileEntry&, const FileEntry&)) {
  for (const FileEntry& a : left) {
    for (const FileEntry& b : right) {
      if (test(a, b)) return true;
    }
  }
  return false;
}

Files entries_not_in(const Files& wanted, const Files& had) {
  Files added;
  for (const FileEntry& entry : wanted) {
    if (std::ranges::count(had, entry) == 0) added.push_back(entry);
  }
  return added;
}

auto rank(const Intent& intent) {
  return std::pair{intent.created_at - intent.priority * 1min, intent.id};
}

bool are_rivals(const NaiveIntents::Record& other, const Intent& intent) {
  return !other.is_deleted && is_live(other.status) && other.claimed_by != intent.claimed_by &&
         other.environment_id == intent.environment_id;
}

bool is(const NaiveIntents::Record& record, IntentStatus status) {
  return !record.is_deleted && record.status == status;
}

void restart_expiry(Intent& intent, Instant now) {
  intent.expires_at.reset();
  if (intent.auto_expire)
    intent.expires_at = now + Duration{std::llround(intent.max_auto_expire_minutes * 60'000)};
}

Refusal refusal(Code code, std::optional<Overlap> overlap = {}) {
  return {.code = code, .overlap = std::move(overlap)};
}

}  // namespace

const std::vector<std::string>& model_paths() {
  static const auto paths = keys_of(covered_files);
  return paths;
}

const std::vector<std::string>& model_sections() {
  static const auto sections = keys_of(covered_parts);
  return sections;
}

bool NaiveIntents::is_gone(const std::string& agent) const {
  const Agent& known = agents_.at(agent);
  if (!known.has_connection) return now_ >= known.last_call + 30min;
  return known.closed_at && now_ >= *known.closed_at + 1min;
}

bool NaiveIntents::has_lapsed(const Record& holder) const {
  return holder.pick_up_by && (now_ >= *holder.pick_up_by || is_gone(holder.claimed_by));
}

bool NaiveIntents::blocks_a_waiter(const Record& holder) const {
  return std::ranges::any_of(records_, [&](const Record& waiter) {
    return is(waiter, IntentStatus::queued) && are_rivals(waiter, holder) &&
           any_pair(holder.files, waiter.files, entries_conflict);
  });
}

bool NaiveIntents::may_pass(const Intent& intent, const Intent& waiter) const {
  return std::ranges::any_of(records_, [&](const Record& own) {
    return is(own, IntentStatus::active) && own.claimed_by == intent.claimed_by &&
           own.environment_id == intent.environment_id &&
           (own.id < waiter.id || rank(own) < rank(waiter)) && blocks_a_waiter(own);
  });
}

bool NaiveIntents::blocks(const Record& other, const Intent& intent, const Files& wanted) const {
  if (!are_rivals(other, intent) || !any_pair(other.files, wanted, entries_conflict)) return false;
  if (other.status == IntentStatus::active) return !has_lapsed(other);
  return rank(other) < rank(intent) && !may_pass(intent, other);
}

Overlap NaiveIntents::overlap(const Intent& intent, const Files& wanted) const {
  Overlap result;
  for (const Record& other : records_) {
    if (!are_rivals(other, intent) || !any_pair(other.files, intent.files, paths_meet)) continue;
    if (has_lapsed(other) && any_pair(other.files, wanted, entries_conflict)) continue;
    result.has_overlap = true;
    OverlappingIntent& listed = result.overlapping_intents.emplace_back();
    listed.intent_id = other.id;
    listed.blocking = blocks(other, intent, wanted);
    for (const FileEntry& entry : other.files) {
      if (any_pair({entry}, intent.files, paths_meet)) listed.files.push_back(entry.file_path);
    }
  }
  for (const FileEntry& entry : wanted) {
    if (std::ranges::any_of(records_,
                            [&](const Record& other) { return blocks(other, intent, {entry}); })) {
      result.blocked_files.push_back(entry.file_path);
    }
  }
  result.can_proceed = result.blocked_files.empty();
  return result;
}

std::set<IntentId> NaiveIntents::awaited_by(const Record& waiter) const {
  std::set<IntentId> reached;
  for (std::vector<const Record*> pending{&waiter}; !pending.empty();) {
    const Record& from = *pending.back();
    pending.pop_back();
    for (const Record& blocker : records_) {
      if (!blocks(blocker, from, from.files)) continue;
      for (const Record& next : records_) {
        if (!is(next, IntentStatus::queued)) continue;
        const bool is_holders = blocker.status == IntentStatus::active &&
                                next.claimed_by == blocker.claimed_by &&
                                next.environment_id == blocker.environment_id;
        if ((is_holders || &next == &blocker) && reached.insert(next.id).second) {
          pending.push_back(&next);
        }
      }
    }
  }
  return reached;
}

std::vector<IntentId> NaiveIntents::deadlock(const Record& waiter) const {
  std::vector<IntentId> loop;
  for (const IntentId id : awaited_by(waiter)) {
    if (awaited_by(records_[id.value - 1]).contains(waiter.id)) loop.push_back(id);
  }
  std::ranges::sort(loop, {}, [&](IntentId id) { return rank(records_[id.value - 1]); });
  return loop;
}

Intent NaiveIntents::shown(const Record& record) const {
  Intent intent = record;
  if (is_live(record.status) && is_gone(record.claimed_by)) intent.owner_gone = true;
  return intent;
}

IntentReply NaiveIntents::reply(Record& record, bool with_deadlock) {
  record.pick_up_by.reset();
  IntentReply result{shown(record)};
  const bool is_queued = record.status == IntentStatus::queued;
  if (is_live(record.status)) result.overlap = overlap(record, is_queued ? record.files : Files{});
  if (is_queued && with_deadlock) result.deadlock = deadlock(record);
  return result;
}

NaiveIntents::Record* NaiveIntents::find(IntentId id) {
  const bool exists = id && id.value <= records_.size() && !records_[id.value - 1].is_deleted;
  return exists ? &records_[id.value - 1] : nullptr;
}

void NaiveIntents::end(Record& record, IntentStatus status, Instant at) {
  record.status = status;
  record.closed_at = record.updated_at = at;
  record.pick_up_by.reset();
}

void NaiveIntents::grant(Record& record) {
  record.status = IntentStatus::active;
  record.granted_at = record.updated_at = now_;
  record.fence = ++fences_[record.environment_id];
  restart_expiry(record, now_);
}

void NaiveIntents::expire_lapsed_under(const Intent& intent, const Files& wanted) {
  for (Record& holder : records_) {
    if (are_rivals(holder, intent) && has_lapsed(holder) &&
        any_pair(holder.files, wanted, entries_conflict)) {
      end(holder, IntentStatus::expired, now_);
      holder.reason = ExpiryReason::not_picked_up;
    }
  }
}

void NaiveIntents::settle(IntentId attended) {
  for (Record& record : records_) {
    if (record.is_deleted || !is_live(record.status) || record.expires_at.value_or(never) > now_)
      continue;
    end(record, IntentStatus::expired, record.expires_at.value_or(never));
    record.reason = ExpiryReason::timed_out;
  }
  for (;;) {
    for (const Record& waiter : records_) {
      if (is(waiter, IntentStatus::queued)) expire_lapsed_under(waiter, waiter.files);
    }
    Record* best = nullptr;
    for (Record& waiter : records_) {
      if (!is(waiter, IntentStatus::queued) || (best != nullptr && rank(*best) < rank(waiter)))
        continue;
      const auto blocks_it = [&](const Record& other) {
        return blocks(other, waiter, waiter.files);
      };
      if (std::ranges::none_of(records_, blocks_it)) best = &waiter;
    }
    if (best == nullptr) return;
    grant(*best);
    if (best->id != attended) best->pick_up_by = now_ + 5min;
  }
}

Reply NaiveIntents::decide(const CreateIntent& call) {
  agents_[call.claimed_by].last_call = now_;
  for (Record& own : records_) {
    if (call.on_conflict == OnConflict::queue && is(own, IntentStatus::queued) &&
        own.claimed_by == call.claimed_by && own.environment_id == call.environment_id &&
        std::ranges::is_permutation(own.files, call.files)) {
      return reply(own, true);
    }
  }
  Record record{{.id = {records_.size() + 1},
                 .environment_id = call.environment_id,
                 .files = call.files,
                 .description = call.description,
                 .claimed_by = call.claimed_by,
                 .priority = call.priority,
                 .auto_expire = call.auto_expire,
                 .max_auto_expire_minutes = call.max_auto_expire_minutes,
                 .created_at = now_,
                 .updated_at = now_}};
  restart_expiry(record, now_);
  const Overlap found = overlap(record, record.files);
  if (!found.can_proceed && call.on_conflict == OnConflict::fail)
    return refusal(Code::conflict, found);
  expire_lapsed_under(record, record.files);
  if (found.can_proceed) grant(record);
  records_.push_back(record);
  settle(record.id);
  return reply(records_.back(), true);
}

Reply NaiveIntents::decide(const UpdateIntent& call) {
  Record* record = find(call.id);
  if (record == nullptr) return refusal(Code::not_found);
  if (!is_live(record->status)) return refusal(Code::wrong_state);
  agents_[record->claimed_by].last_call = now_;
  Record after = *record;
  after.files = call.files.value_or(after.files);
  after.description = call.description.value_or(after.description);
  after.priority = call.priority.value_or(after.priority);
  after.auto_expire = call.auto_expire.value_or(after.auto_expire);
  after.max_auto_expire_minutes =
      call.max_auto_expire_minutes.value_or(after.max_auto_expire_minutes);
  after.updated_at = now_;
  after.pick_up_by.reset();
  if (call.auto_expire || call.max_auto_expire_minutes) restart_expiry(after, now_);

  const Files added = entries_not_in(after.files, record->files);
  if (after.status == IntentStatus::active && !added.empty()) {
    const Overlap found = overlap(after, added);
    if (!found.can_proceed) return refusal(Code::conflict, found);
    expire_lapsed_under(after, added);
    after.fence = ++fences_[after.environment_id];
  }
  *record = after;
  settle(call.id);
  return reply(*record, true);
}

Reply NaiveIntents::decide(const GetIntent& call) {
  Record* record = find(call.id);
  return record == nullptr ? Reply{refusal(Code::not_found)} : reply(*record, false);
}

Reply NaiveIntents::decide(const WaitForIntent& call) {
  Record* record = find(call.id);
  if (record == nullptr) return refusal(Code::not_found);
  if (is_live(record->status)) agents_[record->claimed_by].last_call = now_;
  return reply(*record, true);
}

Reply NaiveIntents::close(IntentId id, IntentStatus ending, const std::string& by, bool force) {
  agents_[by].last_call = now_;
  Record* record = find(id);
  if (record == nullptr) return refusal(Code::not_found);
  if (record->status == ending && record->closed_by == by) return reply(*record, false);
  if (!is_live(record->status) ||
      (ending == IntentStatus::completed && record->status != IntentStatus::active)) {
    return refusal(Code::wrong_state);
  }
  if (by != record->claimed_by && !force && !is_gone(record->claimed_by))
    return refusal(Code::not_owner);
  end(*record, ending, now_);
  record->closed_by = by;
  settle();
  return reply(*record, false);
}

Reply NaiveIntents::decide(const DeleteIntent& call) {
  Record* record = find(call.id);
  if (record == nullptr) return refusal(Code::not_found);
  record->is_deleted = true;
  settle();
  return DeletedIntent{call.id};
}

Reply NaiveIntents::decide(const CheckOverlap& call) {
  if (call.claimed_by) agents_[*call.claimed_by].last_call = now_;
  Intent asked{.id = {UINT64_MAX},
               .environment_id = call.environment_id,
               .claimed_by = call.claimed_by.value_or(""),
               .created_at = now_};
  Files wanted = call.files;
  Record* own = find(call.exclude_intent_id.value_or(IntentId{}));
  if (own != nullptr && is_live(own->status) &&
      (call.environment_id == own->environment_id || call.environment_id == default_environment)) {
    own->pick_up_by.reset();
    asked = *own;
    if (own->status == IntentStatus::active) wanted = entries_not_in(wanted, own->files);
  }
  asked.files = call.files;
  asked.priority = call.priority.value_or(asked.priority);
  return overlap(asked, wanted);
}

Reply NaiveIntents::decide(const GetBlocked& call) {
  Record* record = find(call.id);
  if (record == nullptr) return refusal(Code::not_found);
  record->pick_up_by.reset();
  IntentPage page;
  for (const Record& waiter : records_) {
    if (is(waiter, IntentStatus::queued) && blocks(*record, waiter, waiter.files))
      page.intents.push_back(shown(waiter));
  }
  std::ranges::sort(page.intents, {}, rank);
  return page;
}

Reply NaiveIntents::run(const Command& command) {
  const auto run_call = [this]<class Call>(const Call& call) -> Reply {
    if constexpr (requires { this->decide(call); }) {
      return decide(call);
    } else if constexpr (requires { call.closed_by; }) {
      const bool completes = std::is_same_v<Call, CompleteIntent>;
      return close(call.id, completes ? IntentStatus::completed : IntentStatus::cancelled,
                   call.closed_by, call.force);
    } else {
      throw std::logic_error("the model does not know this call");
    }
  };
  return std::visit(run_call, command);
}

void NaiveIntents::end_for_tasks(const std::vector<IntentId>& ids, IntentStatus ending,
                                 const std::optional<std::string>& by) {
  for (const IntentId id : ids) {
    Record* record = find(id);
    if (record == nullptr || !is_live(record->status)) continue;
    end(*record, ending, now_);
    record->closed_by = by;
  }
  settle();
}

void NaiveIntents::advance(Duration step) {
  now_ += step;
  settle();
}

void NaiveIntents::restart(Duration downtime) {
  now_ += downtime;
  for (auto& [name, agent] : agents_) agent.closed_at = now_;
  for (Record& record : records_) {
    if (record.pick_up_by) record.pick_up_by = now_ + 5min;
  }
  settle();
}

void NaiveIntents::set_connected(const std::string& agent, bool is_connected) {
  agents_[agent].has_connection = true;
  agents_[agent].closed_at = is_connected ? std::nullopt : std::optional{now_};
}

}  // namespace dibs::test
