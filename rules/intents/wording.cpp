#include "rules/intents/wording.hpp"

#include <fmt/compile.h>

#include <algorithm>

namespace dibs::rules {
namespace {

constexpr std::string_view files_may_have_moved =
    "Its files may have changed hands: claim them again, and read them anew before you edit.";

Notice loss(NoticeKind kind, const IntentRecord& intent, std::string_view how) {
  if (!intent.task)
    return {kind, intent.id, fmt::format("{} {}. {}", intent.id.text(), how, files_may_have_moved)};
  return {kind, intent.id,
          fmt::format(
              "{} {}, so task {} is no longer yours. Stop editing, and call actionPlan_claim_next.",
              intent.id.text(), how, intent.task->task_id)};
}

std::optional<Notice> notice_of_closing(const IntentRecord& intent, const IntentClosed& closed) {
  if (closed.status == IntentStatus::expired) {
    const bool is_lapsed = closed.reason == ExpiryReason::not_picked_up;
    return loss(NoticeKind::expired, intent,
                is_lapsed ? "expired, granted but never picked up" : "expired");
  }
  if (closed.by == intent.claimed_by) return std::nullopt;
  return loss(NoticeKind::closed, intent,
              fmt::format("was {} by {}", name_of(closed.status), closed.by.value_or("another")));
}

}  // namespace

std::optional<Notice> notice_of(const IntentRecord& intent, const IntentEvent& event,
                                bool is_change) {
  if (const auto* closed = std::get_if<IntentClosed>(&event))
    return notice_of_closing(intent, *closed);
  if (std::holds_alternative<IntentDeleted>(event))
    return loss(NoticeKind::closed, intent, "was deleted");
  if (const auto* granted = std::get_if<IntentGranted>(&event); granted && !granted->picked_up) {
    return Notice{
        NoticeKind::granted, intent.id,
        fmt::format("{} was granted. Pick it up with {}, then edit.", intent.id.text(),
                    is_change ? "manage_change_intent, action promote" : "file_intent_get")};
  }
  return std::nullopt;
}

Notice waited_for(const Intent& holder, const Intent& waiter) {
  return {NoticeKind::waited_for, holder.id,
          fmt::format("{} is waiting for files of {}. Finish that work before any other.",
                      waiter.claimed_by, holder.id.text())};
}

std::string who_is_in_the_way(const Overlap& overlap) {
  const auto& others = overlap.overlapping_intents;
  if (others.empty()) return {};
  const OverlappingIntent& first = others.front();
  const auto blockers = std::ranges::count_if(others, &OverlappingIntent::blocking);
  std::string text = fmt::format(
      "{} {} {} ({}){}.", first.claimed_by,
      first.status == IntentStatus::active ? "holds" : "is ahead of you for", first.files.front(),
      first.intent_id.text(), blockers > 1 ? ", and others are in the way too" : "");
  const auto gone = std::ranges::find_if(
      others, [](const OverlappingIntent& other) { return other.blocking && other.owner_gone; });
  if (gone != others.end()) {
    text += fmt::format(" {} is gone: you may cancel {} with file_intent_cancel.", gone->claimed_by,
                        gone->intent_id.text());
  }
  return text;
}

std::string message_for_live(const IntentRecord& intent, const Overlap& overlap, bool is_change) {
  if (overlap.can_proceed) {
    const char* next_step =
        is_change ? ". If it was queued, call manage_change_intent with action promote before you "
                    "edit. When done, call finish_controlled_change."
        : intent.task ? ". When done, call actionPlan_update_task with your "
                        "agentId and task.status completed."
                      : ". When done, call file_intent_complete.";
    return fmt::format(FMT_COMPILE("Granted to {}{}"), intent.claimed_by, next_step);
  }
  if (is_change) return message_for_queued_change(overlap);
  return fmt::format("Queued: do not edit yet. {} Call file_intent_wait with id {}.",
                     who_is_in_the_way(overlap), intent.id.text());
}

std::string message_for_queued_change(const Overlap& overlap) {
  return fmt::format(
      "Do not edit yet. {} Call manage_change_intent with action promote and wait_seconds.",
      who_is_in_the_way(overlap));
}

std::string message_for_check(const Overlap& overlap) {
  if (overlap.can_proceed) return "Nothing blocks these files. Claim them before you edit.";
  return who_is_in_the_way(overlap) + " A claim would have to wait.";
}

std::string message_for_deadlock(const Intent& waiter, const Intent& to_give_up) {
  const bool is_own = to_give_up.claimed_by == waiter.claimed_by;
  return fmt::format(
      "Deadlock: do not edit yet. Agents wait for each other's files. {} should give up {}: "
      "complete or cancel it. Then call file_intent_wait with id {}, or for a controlled change, "
      "manage_change_intent with action promote.",
      is_own ? "You" : to_give_up.claimed_by, to_give_up.id.text(), waiter.id.text());
}

Refusal intent_not_found() {
  return {Code::not_found, "No intent has this id. file_intent_get_by_agent lists yours.", "id"};
}

Refusal files_are_taken(Overlap overlap, std::string_view next_step) {
  overlap.message = fmt::format("{} {}", who_is_in_the_way(overlap), next_step);
  return {Code::conflict, overlap.message, std::nullopt, overlap};
}

Refusal not_in_state_to(std::string_view action, const Intent& intent) {
  std::string_view next_step = "Create a new intent if you need its files.";
  if (intent.status == IntentStatus::expired) next_step = files_may_have_moved;
  if (intent.status == IntentStatus::queued) {
    next_step = "Call file_intent_wait for its turn, or file_intent_cancel to give it up.";
  }
  return {Code::wrong_state, fmt::format("Cannot {} {}: it is {}. {}", action, intent.id.text(),
                                         name_of(intent.status), next_step)};
}

Refusal not_the_owner(const Intent& intent) {
  return {
      Code::not_owner,
      fmt::format("{} belongs to {}. If that is you, give that exact name. Otherwise leave it to "
                  "them, or set force if you know that they have stopped.",
                  intent.id.text(), intent.claimed_by)};
}

Refusal name_in_use(std::string_view name) {
  return {Code::name_in_use,
          fmt::format("Another connected agent has live intents under the name {}. Claim again "
                      "under a name of your own.",
                      name)};
}

}  // namespace dibs::rules
