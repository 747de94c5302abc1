#pragma once

#include "messages/intents/values.hpp"
#include "messages/limits.hpp"

/// The file intent calls and their replies. messages/intents/tools.hpp describes each field.
namespace dibs {

struct IntentReply : Intent {
  /// Present while the intent is live.
  std::optional<Overlap> overlap;
  /// The queued intents that wait for each other in a loop with this one, best rank first.
  OptionalList<IntentId> deadlock;
  OptionalList<Behind> behind;
};
BOOST_DESCRIBE_STRUCT(IntentReply, (Intent), (overlap, deadlock, behind))

struct IntentPage {
  PageItems<Intent> intents;
  std::optional<std::string> next_cursor;
};
BOOST_DESCRIBE_STRUCT(IntentPage, (), (intents, next_cursor))

struct HeldFile {
  std::string file_path;
  std::vector<IntentId> intent_ids;
};
BOOST_DESCRIBE_STRUCT(HeldFile, (), (file_path, intent_ids))

struct HeldFilePage {
  PageItems<HeldFile> files;
  std::optional<std::string> next_cursor;
};
BOOST_DESCRIBE_STRUCT(HeldFilePage, (), (files, next_cursor))

struct DeletedIntent {
  IntentId id;
  bool deleted = true;
};
BOOST_DESCRIBE_STRUCT(DeletedIntent, (), (id, deleted))

enum class OnConflict : std::uint8_t { queue, fail };
constexpr auto names_of(OnConflict) {
  return std::to_array<std::string_view>({"queue", "fail"});
}

struct CreateIntent {
  using Reply = IntentReply;
  Files files;
  std::string description;
  std::string claimed_by;
  std::string environment_id = default_environment;
  std::optional<std::string> claimed_by_name;
  std::optional<double> estimated_duration;
  int priority = 5;
  bool auto_expire = false;
  double max_auto_expire_minutes = 60;
  OnConflict on_conflict = OnConflict::queue;
  std::optional<std::string> request_id;
};

struct UpdateIntent {
  using Reply = IntentReply;
  IntentId id;
  std::optional<Files> files;
  std::optional<std::string> description;
  std::optional<double> estimated_duration;
  std::optional<int> priority;
  std::optional<bool> auto_expire;
  std::optional<double> max_auto_expire_minutes;
  std::optional<std::string> request_id;
  std::optional<std::string> updated_by;
};

struct GetIntent {
  using Reply = IntentReply;
  IntentId id;
};

struct WaitForIntent {
  using Reply = IntentReply;
  IntentId id;
  double timeout_seconds = 25;
};

template <IntentStatus Ending>
struct CloseIntent {
  using Reply = IntentReply;
  IntentId id;
  std::string closed_by;
  bool force = false;
  std::optional<std::string> request_id;
};
using CompleteIntent = CloseIntent<IntentStatus::completed>;
using CancelIntent = CloseIntent<IntentStatus::cancelled>;

struct DeleteIntent {
  using Reply = DeletedIntent;
  IntentId id;
  std::optional<std::string> request_id;
};

struct CheckOverlap {
  using Reply = Overlap;
  Files files;
  std::string environment_id = default_environment;
  std::optional<IntentId> exclude_intent_id;
  std::optional<std::string> claimed_by;
  std::optional<int> priority;
};

struct GetBlocked {
  using Reply = IntentPage;
  IntentId id;
  int limit = limits::default_page_items;
  std::optional<std::string> cursor;
};

struct ListIntents {
  using Reply = IntentPage;
  std::optional<std::string> environment_id;
  std::vector<IntentStatus> status;
  std::optional<std::string> claimed_by;
  std::optional<std::string> file_path_contains;
  std::optional<Instant> created_after;
  std::optional<Instant> created_before;
  int limit = limits::default_page_items;
  std::optional<std::string> cursor;
};

struct GetByAgent {
  using Reply = IntentPage;
  std::string agent_id;
  std::vector<IntentStatus> status;
  int limit = limits::default_page_items;
  std::optional<std::string> cursor;
};

struct GetHeldFiles {
  using Reply = HeldFilePage;
  std::string environment_id = default_environment;
  int limit = limits::default_page_items;
  std::optional<std::string> cursor;
};

}  // namespace dibs
