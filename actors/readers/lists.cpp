#include "actors/readers/lists.hpp"

#include "messages/page.hpp"
#include "rules/intents/report.hpp"

namespace dibs::actors {
namespace {

Reply page_of_intents(persistence::History& history, const ListIntents& filters,
                      const rules::Roster& roster, Instant now) {
  const IntentId newest = filters.cursor ? IntentId::parse(*filters.cursor) : rules::unborn;
  if (!newest) return bad_cursor();
  IntentPage page;
  PageFiller filler{page.intents, filters.limit};
  history.search_intents({filters}, newest, [&](const IntentRef& intent) {
    if (filler.is_full()) {
      page.next_cursor = intent->id.text();
    } else {
      filler.add(rules::present(*intent, roster, now));
    }
    return !page.next_cursor;
  });
  return page;
}

Reply page_of_plans(persistence::History& history, const ListPlans& filters) {
  const PlanSerial newest =
      filters.cursor ? PlanSerial::parse(*filters.cursor) : PlanSerial{UINT64_MAX};
  if (!newest) return bad_cursor();
  PlanPage page;
  PageFiller filler{page.plans, filters.limit};
  history.plans().search(filters.status, newest, [&](PlanSerial serial, PlanInBrief plan) {
    filler.is_full() ? void(page.next_cursor = serial.text()) : filler.add(std::move(plan));
    return !page.next_cursor;
  });
  return page;
}

ListIntents filters_of(const Command& command) {
  const auto* call = std::get_if<GetByAgent>(&command);
  if (call == nullptr) return std::get<ListIntents>(command);
  return {.status = call->status,
          .claimed_by = call->agent_id,
          .limit = call->limit,
          .cursor = call->cursor};
}

}  // namespace

bool is_list(const Command& command) {
  return std::holds_alternative<ListIntents>(command) ||
         std::holds_alternative<GetByAgent>(command) || std::holds_alternative<ListPlans>(command);
}

Outcome answer_list(const rules::Request& request, persistence::History& history,
                    rules::Roster& roster, Instant now) {
  if (const auto* plans = std::get_if<ListPlans>(&request.command))
    return {page_of_plans(history, *plans)};
  const ListIntents filters = filters_of(request.command);
  Outcome outcome{page_of_intents(history, filters, roster, now)};
  if (const auto& agent = filters.claimed_by;
      agent && request.caller.may_act_as(*agent) &&
      roster.is_own_channel(*agent, request.caller.session)) {
    outcome.notices = roster.take_notices(*agent);
  }
  return outcome;
}

}  // namespace dibs::actors
