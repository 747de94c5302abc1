#include "persistence/postings.hpp"

#include <rocksdb/merge_operator.h>

#include "persistence/database.hpp"

namespace dibs::persistence {
namespace {

class Merger : public rocksdb::MergeOperator {
 public:
  [[nodiscard]] const char* Name() const override { return "dibs.postings"; }

  bool FullMergeV2(const MergeOperationInput& in, MergeOperationOutput* out) const override {
    BlockMembers members;
    if (in.existing_value != nullptr) read_postings(in.existing_value->ToStringView(), members);
    for (const rocksdb::Slice& postings : in.operand_list) {
      read_postings(postings.ToStringView(), members);
    }
    out->new_value.clear();
    for (auto id = members._Find_first(); id < block_size; id = members._Find_next(id)) {
      post_member(out->new_value, id);
    }
    return true;
  }

  bool PartialMergeMulti(const rocksdb::Slice& /*key*/, const std::deque<rocksdb::Slice>& operands,
                         std::string* joined, rocksdb::Logger* /*logger*/) const override {
    for (const rocksdb::Slice& postings : operands) *joined += postings.ToStringView();
    return true;
  }
};

}  // namespace

void read_postings(std::string_view postings, BlockMembers& members) {
  for (; postings.size() >= sizeof(Posting); postings.remove_prefix(sizeof(Posting))) {
    const auto posting = read_ordered<Posting>(postings);
    members[posting % block_size] = (posting & removal) == 0;
  }
}

std::shared_ptr<rocksdb::MergeOperator> postings_merger() {
  return std::make_shared<Merger>();
}

}  // namespace dibs::persistence
