#include "rules/intents/report.hpp"

#include <boost/container/small_vector.hpp>

#include <map>

#include "messages/page.hpp"
#include "rules/paths/spelling.hpp"
#include "rules/sorted_set.hpp"

namespace dibs::rules {
namespace {

/// The paths of the given entries, once each.
std::vector<std::string> paths_of(const Files& files, std::span<const std::uint32_t> entries) {
  std::vector<std::string> paths;
  HashSet<std::string_view> seen;
  for (const std::uint32_t entry : entries) {
    const std::string& path = files[entry].file_path;
    if (entries.size() == 1 || seen.insert(path).second) paths.push_back(path);
  }
  return paths;
}

std::vector<std::string> overlapping_paths(const LiveIntent& other, const Findings& findings) {
  boost::container::small_vector<std::uint32_t, 8> entries;
  for (std::size_t i = 0; i < other.paths.size(); ++i) {
    if (std::ranges::binary_search(findings.paths, other.paths[i])) {
      entries.push_back(other.footprint[i].entry);
    }
  }
  return paths_of(other.record->files, {entries.data(), entries.size()});
}

std::string cursor_of(Rank rank) {
  return std::to_string(rank.at.time_since_epoch().count()) + rank.id.text();
}

std::optional<Rank> rank_in(std::string_view cursor) {
  Duration::rep at = 0;
  const char* end = cursor.data() + cursor.size();
  const auto [rest, error] = std::from_chars(cursor.data(), end, at);
  const IntentId id = IntentId::parse({rest, end});
  if (error != std::errc{} || !id) return std::nullopt;
  return Rank{Instant{Duration{at}}, id};
}

}  // namespace

std::optional<bool> gone_mark(const Intent& intent, const Roster& roster, Instant now) {
  const bool is_gone = is_live(intent.status) && roster.gone_at(intent.claimed_by) <= now;
  return is_gone ? std::optional{true} : std::nullopt;
}

Intent present(const Intent& intent, const Roster& roster, Instant now) {
  Intent shown = intent;
  shown.owner_gone = gone_mark(intent, roster, now);
  return shown;
}

Overlap overlap_of(const Ledger& ledger, const Roster& roster, const Files& files,
                   const Findings& findings, Instant now) {
  Overlap overlap{.has_overlap = !findings.hits.empty(),
                  .can_proceed = !findings.is_blocked(),
                  .blocked_files = paths_of(files, findings.blocked_entries)};
  const std::size_t listed = std::min(findings.hits.size(), limits::overlaps_listed);
  if (listed < findings.hits.size()) overlap.more_overlaps = true;
  overlap.overlapping_intents.reserve(listed);
  for (const Hit& hit : std::span{findings.hits}.first(listed)) {
    const LiveIntent& other = *ledger.find(hit.rank.id);
    const Intent& intent = *other.record;
    overlap.overlapping_intents.push_back({intent.id, intent.claimed_by, intent.claimed_by_name,
                                           intent.status, intent.priority, intent.description,
                                           overlapping_paths(other, findings), hit.is_blocking,
                                           gone_mark(intent, roster, now)});
  }
  return overlap;
}

std::vector<std::string> contested_paths(const Ledger& ledger, const Files& files,
                                         const Findings& findings) {
  std::vector<std::string> paths = paths_of(files, findings.blocked_entries);
  if (std::ranges::all_of(paths, is_one_file)) return paths;
  std::erase_if(paths, std::not_fn(is_one_file));
  for (const Hit& hit :
       std::span{findings.hits}.first(std::min(findings.hits.size(), limits::overlaps_listed))) {
    if (hit.is_blocking)
      std::ranges::move(overlapping_paths(*ledger.find(hit.rank.id), findings),
                        std::back_inserter(paths));
  }
  make_set(paths);
  return paths;
}

Result<IntentPage> page_of_waiters(const Ledger& ledger, const Roster& roster,
                                   std::span<const Rank> waiters, const GetBlocked& call,
                                   Instant now) {
  auto next = waiters.begin();
  if (call.cursor) {
    const auto after = rank_in(*call.cursor);
    if (!after) return bad_cursor();
    next = std::ranges::upper_bound(waiters, *after);
  }
  IntentPage page;
  for (PageFiller filler{page.intents, call.limit}; next != waiters.end() && !filler.is_full();
       ++next) {
    filler.add(present(*ledger.find(next->id)->record, roster, now));
  }
  if (next != waiters.end()) page.next_cursor = cursor_of(*std::prev(next));
  return page;
}

HeldFilePage page_of_held_files(const Ledger& ledger, const GetHeldFiles& call) {
  // Only the paths of this page, and one more, are kept in order.
  std::map<std::string_view, std::set<IntentId>> first;
  for (const auto& [id, intent] : ledger.intents()) {
    if (!intent->is_active()) continue;
    for (const FileEntry& entry : intent->record->files) {
      const bool is_full = std::ssize(first) > call.limit;
      if (call.cursor && entry.file_path <= *call.cursor) continue;
      if (is_full && entry.file_path > first.rbegin()->first) continue;
      first[entry.file_path].insert(id);
      if (std::ssize(first) > call.limit + 1) first.erase(std::prev(first.end()));
    }
  }
  HeldFilePage page;
  PageFiller filler{page.files, call.limit};
  for (const auto& [path, ids] : first) {
    if (filler.is_full()) {
      page.next_cursor = page.files.back().file_path;
      break;
    }
    filler.add({std::string{path}, {ids.begin(), ids.end()}});
  }
  return page;
}

}  // namespace dibs::rules
