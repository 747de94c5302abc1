#include "rules/changes/memory.hpp"

#include "messages/page.hpp"
#include "rules/paths/sections.hpp"

namespace dibs::rules {
namespace {

/// Nearest first.
enum class Closeness : std::uint8_t { symbol, file, directory, neighbour, words_only, none };

std::vector<std::string> names_in(const std::vector<Witness>& witnesses) {
  std::vector<std::string> names(witnesses.size());
  std::ranges::transform(witnesses, names.begin(), &Witness::name);
  return names;
}

/// Folded, each after a space.
std::string words_in(std::string_view text) {
  std::string words = ' ' + fold(text);
  std::ranges::replace_if(
      words, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; }, ' ');
  return words;
}

/// How many of the query's words start a word of the statement.
int count_matches(std::string_view query_words, std::string_view statement) {
  const std::string words = words_in(statement);
  int matches = 0;
  for (std::size_t start = 0; start < query_words.size();) {
    const std::string_view word =
        query_words.substr(start, query_words.find(' ', start + 1) - start);
    matches += word.size() > 1 && words.find(word) != std::string::npos ? 1 : 0;
    start += word.size();
  }
  return matches;
}

class Relevance {
 public:
  Relevance(const Recall& call, std::span<const std::string> neighbours)
      : call_(call),
        scope_(call.scope),
        symbols_(call.symbols),
        neighbours_(neighbours.begin(), neighbours.end()) {}

  [[nodiscard]] Closeness of(const MemoryRecord& record) const {
    if (!call_.symbols.empty() && !record.symbols.empty() &&
        symbols_.meets(Sections{names_in(record.symbols)}))
      return Closeness::symbol;
    Closeness nearest =
        call_.scope.empty() && call_.symbols.empty() ? Closeness::words_only : Closeness::none;
    for (const Witness& subject : record.subjects) {
      if (neighbours_.contains(subject.name)) nearest = std::min(nearest, Closeness::neighbour);
      if (call_.scope.empty() || !scope_.overlaps(subject.name)) continue;
      nearest =
          std::min(nearest, is_one_file(subject.name) ? Closeness::file : Closeness::directory);
    }
    return nearest;
  }

 private:
  const Recall& call_;
  PathSet scope_;
  Sections symbols_;
  HashSet<std::string> neighbours_;
};

}  // namespace

void MemoryBook::apply(const MemoryRecord& record) {
  if (record.id != next_id()) {
    records_.at(record.id.value - 1) = record;
    return;
  }
  records_.push_back(record);
  superseded_.insert(record.supersedes.begin(), record.supersedes.end());
  for (const MemoryId other : record.contradicts) {
    contradictions_[other].push_back(record.id);
    contradictions_[record.id].push_back(other);
  }
}

const MemoryRecord* MemoryBook::find(MemoryId id) const {
  return id && id < next_id() ? &records_[id.value - 1] : nullptr;
}

Memory MemoryBook::present(const MemoryRecord& record, const Staleness& staleness) const {
  const auto reason = staleness(record);
  Memory shown{record.id,
               record.type,
               record.statement,
               names_in(record.subjects),
               names_in(record.symbols),
               record.agent,
               record.created_at,
               reason.has_value(),
               reason};
  if (const auto* others = find_in(contradictions_, record.id)) {
    for (const MemoryId other : *others) {
      if (!superseded_.contains(other))
        shown.contradiction_notes.push_back({other, find(other)->statement});
    }
  }
  return shown;
}

Recollection MemoryBook::recall(const Recall& call, std::span<const std::string> neighbours,
                                const Staleness& staleness) const {
  const Relevance relevance{call, neighbours};
  const std::string query_words = words_in(call.query.value_or(""));
  // By staleness, closeness, words matched, and then newest first.
  std::vector<std::tuple<bool, Closeness, int, std::uint64_t>> ranked;
  for (const MemoryRecord& record : records_) {
    const Closeness closeness =
        superseded_.contains(record.id) ? Closeness::none : relevance.of(record);
    if (closeness == Closeness::none) continue;
    const int matches = call.query ? count_matches(query_words, record.statement) : 1;
    if (matches > 0)
      ranked.emplace_back(staleness(record).has_value(), closeness, -matches, ~record.id.value);
  }
  std::ranges::sort(ranked);

  Recollection recalled;
  for (PageFiller filler{recalled.records, call.max_records};
       recalled.records.size() < ranked.size() && !filler.is_full();) {
    filler.add(present(*find({~std::get<3>(ranked[recalled.records.size()])}), staleness));
  }
  recalled.truncated = recalled.records.size() < ranked.size();
  return recalled;
}

std::vector<MemoryRecord> MemoryBook::after_moves(const StringMap<std::string>& moved_from) const {
  StringMap<std::string> moved_to;
  for (const auto& [new_path, old_path] : moved_from) moved_to[old_path] = as_utf8(new_path);
  const auto has_moved = [&](const Witness& subject) { return moved_to.contains(subject.name); };
  std::vector<MemoryRecord> moved;
  for (std::size_t i = 0; !moved_to.empty() && i < records_.size(); ++i) {
    if (std::ranges::none_of(records_[i].subjects, has_moved)) continue;
    for (Witness& subject : moved.emplace_back(records_[i]).subjects) {
      if (has_moved(subject)) subject.name = moved_to.at(subject.name);
    }
  }
  return moved;
}

}  // namespace dibs::rules
