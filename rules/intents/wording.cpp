#include "rules/intents/wording.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace dibs::rules {
namespace {

constexpr std::string_view files_may_have_moved =
    "Its files may have changed hands: claim them again, and read them anew before you edit.";

std::optional<Notice> notice_of_closing(const Intent& intent, const IntentClosed& closed) {
  const std::string id = intent.id.text();
  if (closed.status == IntentStatus::expired) {
    const bool is_lapsed = closed.reason == ExpiryReason::not_picked_up;
    return Notice{
        NoticeKind::expired, intent.id,
        fmt::format("{} expired{}. {}", id, is_lapsed ? ", granted but never picked up" : "",
                    files_may_have_moved)};
  }
  if (!closed.by || closed.by == intent.claimed_by) return std::nullopt;
  return Notice{NoticeKind::closed, intent.id,
                fmt::format("{} was {} by {}. {}", id, name_of(closed.status), *closed.by,
                            files_may_have_moved)};
}

}  // namespace

std::optional<Notice> notice_of(const Intent& intent, const IntentEvent& event) {
  if (const auto* closed = std::get_if<IntentClosed>(&event)) {
    return notice_of_closing(intent, *closed);
  }
  if (std::holds_alternative<IntentDeleted>(event)) {
    return Notice{NoticeKind::closed, intent.id,
                  fmt::format("{} was deleted. {}", intent.id.text(), files_may_have_moved)};
  }
  if (const auto* granted = std::get_if<IntentGranted>(&event); granted && !granted->picked_up) {
    return Notice{NoticeKind::granted, intent.id,
                  fmt::format("{} was granted. Pick it up with file_intent_get, then edit.",
                              intent.id.text())};
  }
  return std::nullopt;
}

Notice waited_for(const Intent& holder, const Intent& waiter) {
  return {NoticeKind::waited_for, holder.id,
          fmt::format("{} is waiting for files of {}. Complete it as soon as you are done.",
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

std::string message_for_live(const Intent& intent, const Overlap& overlap) {
  if (overlap.can_proceed) return "Granted. Call file_intent_complete when you are done.";
  return fmt::format("Queued: do not edit yet. {} Call file_intent_wait with id {}.",
                     who_is_in_the_way(overlap), intent.id.text());
}

std::string message_for_check(const Overlap& overlap) {
  if (overlap.can_proceed) return "Nothing blocks these files. Claim them before you edit.";
  return who_is_in_the_way(overlap) + " A claim would have to wait.";
}

std::string message_for_deadlock(const Intent& waiter, const Intent& to_give_up) {
  const bool is_own = to_give_up.claimed_by == waiter.claimed_by;
  return fmt::format(
      "Deadlock: do not edit yet. The intents in `deadlock` wait for each other. {} give up {}: "
      "complete or cancel it. Then call file_intent_wait with id {}.",
      is_own ? "You should" : to_give_up.claimed_by + " should", to_give_up.id.text(),
      waiter.id.text());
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
      fmt::format("{} belongs to {}, who may still be working. Leave it to them, or set force if "
                  "you know that they have stopped.",
                  intent.id.text(), intent.claimed_by)};
}

Refusal name_in_use(std::string_view name) {
  return {Code::name_in_use,
          fmt::format("Another connected agent has live intents under the name {}. Claim again "
                      "under a name of your own.",
                      name)};
}

}  // namespace dibs::rules
