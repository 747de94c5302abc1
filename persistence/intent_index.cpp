#include "persistence/intent_index.hpp"

#include <rocksdb/write_batch.h>

#include <algorithm>

#include "messages/text.hpp"
#include "rules/sorted_set.hpp"

namespace dibs::persistence {
namespace {

/// More would cost more reads than the records that they rule out.
constexpr std::size_t grams_per_query = 12;

std::string key_in(std::uint64_t block, std::string_view term) {
  std::string key = "i";
  append_ordered(key, block);
  return key += term;
}

std::string status_term(std::size_t status) {
  return {'s', static_cast<char>(status)};
}

std::string gram_term(std::size_t bucket) {
  std::string term = "g";
  append_ordered(term, static_cast<std::uint16_t>(bucket));
  return term;
}

constexpr char created = 'c';
constexpr char closed = 'x';

std::string searched_form(const FileEntry& entry) {
  return '/' + fold(entry.file_path);
}

template <class Visit>
void for_each_gram(std::string_view text, Visit visit) {
  std::uint32_t last_three = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    last_three = last_three << 8 | static_cast<unsigned char>(text[i]);
    // Fibonacci hashing. It is part of the stored format.
    if (i >= 2) visit((((last_three & 0xFFFFFF) * 0x9E3779B1U) >> 16) % IndexWriter::gram_buckets);
  }
}

constexpr std::size_t statuses = names_of(IntentStatus{}).size();

}  // namespace

std::string intent_key(IntentId id) {
  std::string key = key_in(id.value / block_size, "r");
  append_ordered(key, static_cast<std::uint16_t>(id.value % block_size));
  return key;
}

bool is_index_key(std::string_view key) {
  return key.starts_with('i') && key.at(key_in(0, "").size()) != 'r';
}

void IndexWriter::forget_status(IntentId id, IntentStatus status) {
  post_removal(terms_[status_term(static_cast<std::size_t>(status))], id.value);
}

void IndexWriter::add(const IntentRecord& intent) {
  const std::uint64_t id = intent.id.value;
  post_member(terms_[status_term(static_cast<std::size_t>(intent.status))], id);
  post_member(terms_['a' + intent.claimed_by], id);
  post_member(terms_['e' + intent.environment_id], id);
  post_member(terms_[key_at(created, intent.created_at)], id);
  if (!intent.contested.empty()) post_member(terms_["w"], id);
  if (intent.closed_at) post_member(terms_[key_at(closed, *intent.closed_at)], id);
  std::bitset<gram_buckets> buckets;
  for (const FileEntry& entry : intent.files)
    for_each_gram(searched_form(entry), [&](std::size_t bucket) { buckets[bucket] = true; });
  for (auto bucket = buckets._Find_first(); bucket < gram_buckets;
       bucket = buckets._Find_next(bucket))
    post_member(grams_[bucket], id);
}

void IndexWriter::write(const Database& database, rocksdb::WriteBatch& batch) const {
  for (const auto& [term, postings] : terms_) {
    check(batch.Merge(database.history(), key_in(block_, term), postings));
  }
  for (std::size_t bucket = 0; bucket < gram_buckets; ++bucket) {
    if (grams_[bucket].empty()) continue;
    check(batch.Merge(database.history(), key_in(block_, gram_term(bucket)), grams_[bucket]));
  }
}

IndexQuery::IndexQuery(const IntentFilters& filters)
    : filters_(filters),

      path_part_(fold(filters.file_path_contains.value_or(""))) {
  std::ranges::replace(path_part_, '\\', '/');
  for (std::size_t status = 0; status < statuses; ++status) {
    if (filters.status.empty() || std::ranges::count(filters.status, IntentStatus(status)) > 0) {
      any_of_.push_back(status_term(status));
    }
  }
  std::vector<std::size_t> buckets;
  for_each_gram(path_part_, [&](std::size_t bucket) { buckets.push_back(bucket); });
  make_set(buckets);
  buckets.resize(std::min(buckets.size(), grams_per_query));
  if (filters.has_waited) all_of_.emplace_back("w");
  if (filters.claimed_by) all_of_.push_back('a' + *filters.claimed_by);
  for (const std::size_t bucket : buckets) all_of_.push_back(gram_term(bucket));
  if (filters.environment_id) all_of_.push_back('e' + *filters.environment_id);
}

BlockMembers IndexQuery::candidates(const Database& database, std::uint64_t block) {
  const auto members_of = [&](const std::string& term) {
    BlockMembers members;
    read_postings(database.get(key_in(block, term)).value_or(""), members);
    return members;
  };
  BlockMembers candidates;
  candidates.set();
  for (std::string& term : all_of_) {
    if ((candidates &= members_of(term)).any()) continue;
    // What rules out one block is likely to rule out the next.
    term.swap(all_of_.front());
    return {};
  }
  const auto members_between = [&](char kind, Instant first, Instant end) {
    BlockMembers members;
    database.scan(key_in(block, key_at(kind, first)), key_in(block, key_at(kind, end)),
                  [&](auto /*key*/, std::string_view postings) {
                    read_postings(postings, members);
                    return true;
                  });
    return members;
  };
  if (filters_.created_after || filters_.created_before) {
    candidates &= members_between(created, filters_.created_after.value_or(Instant{}),
                                  filters_.created_before.value_or(never));
  }
  if (const auto since = filters_.closed_since)
    candidates &= members_between(closed, *since, never);
  if (candidates.none()) return {};
  BlockMembers in_status;
  for (const std::string& term : any_of_) in_status |= members_of(term);
  return candidates & in_status;
}

bool IndexQuery::passes(const Intent& intent) const {
  // The other terms are exact, and never change.
  if (filters_.created_after && intent.created_at <= *filters_.created_after) return false;
  return path_part_.empty() || std::ranges::any_of(intent.files, [&](const FileEntry& entry) {
           return searched_form(entry).find(path_part_) != std::string::npos;
         });
}

}  // namespace dibs::persistence
