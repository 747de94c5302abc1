#pragma once

#include <bitset>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace rocksdb {
class MergeOperator;
}

/// Index values. Ids are cut into blocks, and a posting list says which ids of one block bear one
/// term. It is a run of additions and removals, so that writing it needs no read.
namespace dibs::persistence {

inline constexpr std::uint64_t block_size = 4096;

using BlockMembers = std::bitset<block_size>;

/// Stored with its high byte first.
using Posting = std::uint16_t;
inline constexpr Posting removal = 0x8000;

inline void post_member(std::string& postings, std::uint64_t id, Posting flags = 0) {
  postings += static_cast<char>((id % block_size | flags) >> 8);
  postings += static_cast<char>(id);
}

inline void post_removal(std::string& postings, std::uint64_t id) {
  post_member(postings, id, removal);
}

/// Plays `postings` onto `members`.
void read_postings(std::string_view postings, BlockMembers& members);

std::shared_ptr<rocksdb::MergeOperator> postings_merger();

}  // namespace dibs::persistence
