#pragma once

#include "messages/board.hpp"
#include "messages/caller.hpp"
#include "messages/changes/commands.hpp"
#include "messages/guards/commands.hpp"
#include "messages/intents/commands.hpp"
#include "messages/log.hpp"
#include "messages/plans/commands.hpp"
#include "messages/refusal.hpp"
#include "messages/status.hpp"
#include "messages/upkeep.hpp"

namespace dibs {

/// Every tool, in the order in which they are listed.
using Command =
    std::variant<CreateIntent, WaitForIntent, CompleteIntent, CancelIntent, UpdateIntent, GetIntent,
                 CheckOverlap, GetBlocked, ListIntents, GetByAgent, GetHeldFiles, DeleteIntent,
                 CreatePlan, ClaimNext, UpdateTask, AddTask, GetPlan, ListPlans, UpdatePlan,
                 DeletePlan, StartChange, FinishChange, ManageChange, AnalyzeRepository, Recall,
                 Remember, Help, GetStatus, ListReceipts, Guard, ReadLog, BackUp, CheckStore,
                 GetOverview, GetTimeline, GetContention, ListChanges>;

using Reply =
    std::variant<Refusal, IntentReply, Overlap, IntentPage, HeldFilePage, DeletedIntent, Plan,
                 PlanWithTasks, PlanPage, Task, UpdatedTask, Handout, DeletedPlan, Change, Verdict,
                 Managed, Analysis, Recollection, Memory, Guide, Status, ReceiptPage, Ruling,
                 LogPage, StoreReport, Spans, Contention, ChangeList>;

enum class NoticeKind : std::uint8_t { granted, expired, closed, waited_for };
constexpr auto names_of(NoticeKind) {
  return std::to_array<std::string_view>({"granted", "expired", "closed", "waited_for"});
}

/// Something that happened to an agent's intent since its last call.
struct Notice {
  NoticeKind kind{};
  IntentId intent_id;
  std::string message;
};
BOOST_DESCRIBE_STRUCT(Notice, (), (kind, intent_id, message))

/// All that comes back from a call.
struct Outcome {
  Reply reply;
  std::vector<Notice> notices;
};

}  // namespace dibs
