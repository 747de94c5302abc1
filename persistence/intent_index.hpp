#pragma once

#include <array>

#include "messages/intents/commands.hpp"
#include "persistence/database.hpp"
#include "persistence/intent_history.hpp"
#include "persistence/postings.hpp"
#include "rules/hash_map.hpp"

/// The posting lists of intents: by status, agent, environment, times of creation and closing, and
/// the hashed three-byte runs of their paths, which serve a search for any part of a path.
namespace dibs::persistence {

/// Keys start with their block, so that new writes land at the end and old files are left alone.
std::string intent_key(IntentId id);

/// Whether a key of the history is that of a posting list.
bool is_index_key(std::string_view key);

/// Gathers one block's postings for one flush.
class IndexWriter {
 public:
  explicit IndexWriter(std::uint64_t block) : block_(block) {}

  /// Withdraws an intent's earlier status. Its other terms may stay: a search checks each record.
  void forget_status(IntentId id, IntentStatus status);
  void add(const IntentRecord& intent);
  void write(const Database& database, rocksdb::WriteBatch& batch) const;

  static constexpr std::size_t gram_buckets = 512;

 private:
  std::uint64_t block_;
  StringMap<std::string> terms_;
  std::array<std::string, gram_buckets> grams_;
};

/// A list's filters, ready to be put to the index and to the records that it points to.
class IndexQuery {
 public:
  explicit IndexQuery(const IntentFilters& filters);

  /// Includes every intent of the block that passes.
  [[nodiscard]] BlockMembers candidates(const Database& database, std::uint64_t block);
  [[nodiscard]] bool passes(const Intent& intent) const;

 private:
  const IntentFilters& filters_;
  std::string path_part_;
  std::vector<std::string> any_of_;
  std::vector<std::string> all_of_;
};

}  // namespace dibs::persistence
