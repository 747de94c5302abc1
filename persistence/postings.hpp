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

void post_member(std::string& postings, std::uint64_t id);
void post_removal(std::string& postings, std::uint64_t id);

/// Plays `postings` onto `members`.
void read_postings(std::string_view postings, BlockMembers& members);

std::shared_ptr<rocksdb::MergeOperator> postings_merger();

}  // namespace dibs::persistence
