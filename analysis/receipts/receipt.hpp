#pragma once

#include <boost/json/object.hpp>

#include "analysis/crypto/crypto.hpp"
#include "messages/changes/events.hpp"
#include "messages/refusal.hpp"

/// A receipt is one JSON object. Its `digest` is the SHA-256 of the object without `digest` and
/// `signature`, compact and in its own order of keys; its `signature` signs that digest's hex.
namespace dibs::analysis {

struct ChangedFile {
  std::string path;
  /// Git blob ids. A new file has no `before`, and a deleted one no `after`.
  std::optional<std::string> before;
  std::optional<std::string> after;
  std::size_t lines_added = 0;
  std::size_t lines_removed = 0;
};
BOOST_DESCRIBE_STRUCT(ChangedFile, (), (path, before, after, lines_added, lines_removed))

/// A file that changed meanwhile by another's hand: that of an intent's agent, or an unknown one.
struct ExternalFile {
  std::string path;
  std::optional<std::string> agent;
  std::optional<IntentId> intent_id;
};
BOOST_DESCRIBE_STRUCT(ExternalFile, (), (path, agent, intent_id))

struct Receipt {
  ReceiptId receipt_id;
  IntentId intent_id;
  std::string agent;
  std::string intent;
  std::optional<std::string> review_text;
  Scope scope;
  Strictness strictness{};
  std::optional<std::string> base_commit;
  std::vector<ChangedFile> files;
  std::vector<Finding> findings;
  std::vector<Unanalysed> not_analysed;
  std::vector<ExternalFile> external_files;
  std::vector<std::string> not_mine;
  std::vector<std::string> modified_at_start;
  Instant started_at;
  Instant finished_at;
  std::optional<std::string> previous_digest;
  std::string public_key;
};
BOOST_DESCRIBE_STRUCT(Receipt, (),
                      (receipt_id, intent_id, agent, intent, review_text, scope, strictness,
                       base_commit, files, findings, not_analysed, external_files, not_mine,
                       modified_at_start, started_at, finished_at, previous_digest, public_key))

/// Numbers, chains and signs it.
ReceiptIssued issue(Receipt receipt, const std::optional<ReceiptReference>& previous,
                    const SigningKey& key);

/// The receipts in exported text, if none was altered, reordered or removed from before the last,
/// and all are signed with one key: `public_key`, unless that is empty.
Result<std::vector<boost::json::object>> verify_receipts(std::string_view lines,
                                                         std::string_view public_key);

}  // namespace dibs::analysis
