#pragma once

#include "messages/changes/replies.hpp"
#include "messages/intents/commands.hpp"

/// The calls of controlled changes and memory. messages/changes/tools.hpp describes each field.
namespace dibs {

struct AnalyzeRepository {
  using Reply = Analysis;
  std::optional<std::string> root;
};

struct StartChange {
  using Reply = Change;
  /// Required, unless `intent_id` supplies it. So is `intent`.
  std::optional<Scope> scope;
  std::optional<std::string> intent;
  std::optional<std::string> agent;
  std::optional<std::string> root;
  std::optional<IntentId> intent_id;
  std::optional<int> priority;
  OnConflict on_conflict = OnConflict::queue;
  double wait_seconds = 0;
  std::optional<double> ttl_seconds;
  std::optional<Strictness> strictness;
  std::optional<int> max_lines;
  std::optional<std::string> request_id;
};

struct Waiver {
  std::string id;
  std::string reason;
};

struct FinishChange {
  using Reply = Verdict;
  IntentId intent_id;
  std::optional<std::string> after_run_id;
  std::optional<std::string> review_text;
  std::optional<std::vector<std::string>> changed_files;
  std::vector<std::string> not_mine;
  std::vector<Waiver> waive;
  /// Only if it is stricter than the change's own.
  std::optional<Strictness> strictness;
  std::optional<std::string> request_id;
};

enum class ChangeAction : std::uint8_t {
  queue,
  declare,
  promote,
  check,
  get,
  list_workspace,
  renew,
  recover,
  clear
};
constexpr auto names_of(ChangeAction) {
  return std::to_array<std::string_view>({"queue", "declare", "promote", "check", "get",
                                          "list_workspace", "renew", "recover", "clear"});
}

struct ManageChange : StartChange {
  using Reply = Managed;
  ChangeAction action{};
};

struct Recall {
  using Reply = Recollection;
  std::vector<std::string> scope;
  std::optional<IntentId> intent_id;
  std::vector<std::string> symbols;
  std::optional<std::string> query;
  int max_records = 20;
  std::optional<std::string> root;
};

struct Remember {
  using Reply = Memory;
  std::string statement;
  std::vector<std::string> subject_paths;
  RecordType record_type = RecordType::note;
  std::vector<std::string> symbols;
  std::vector<MemoryId> supersedes;
  std::vector<MemoryId> contradicts;
  std::optional<std::string> agent;
  std::optional<std::string> root;
  std::optional<std::string> request_id;
};

struct Help {
  using Reply = Guide;
  std::optional<std::string> topic;
};

struct ListReceipts {
  using Reply = ReceiptPage;
  int limit = limits::default_page_items;
  /// The id of the first receipt wanted.
  std::optional<std::string> cursor;
};

}  // namespace dibs
