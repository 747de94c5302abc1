#include "rules/intents/lifecycle.hpp"

namespace dibs::rules {
namespace {

void change(IntentRecord& intent, const IntentGranted& granted) {
  intent.status = IntentStatus::active;
  intent.updated_at = granted.at;
  intent.granted_at = granted.at;
  intent.fence = granted.fence;
  intent.expires_at = expiry_from(intent, granted.at);
  intent.awaits_pickup = !granted.picked_up;
}

void change(IntentRecord& intent, const IntentPickedUp& /*picked_up*/) {
  intent.awaits_pickup = false;
}

void change(IntentRecord& intent, const IntentClosed& closed) {
  intent.status = closed.status;
  intent.updated_at = closed.at;
  intent.closed_at = closed.at;
  intent.closed_by = closed.by;
  intent.reason = closed.reason;
  intent.awaits_pickup = false;
}

}  // namespace

IntentId subject_of(const IntentEvent& event) {
  const auto id_in = [](const auto& fact) {
    if constexpr (requires { fact.intent; }) {
      return fact.intent->id;
    } else {
      return fact.id;
    }
  };
  return std::visit(id_in, event);
}

IntentRef evolve(const IntentRef& before, const IntentEvent& event) {
  const auto after = [&]<class Fact>(const Fact& fact) -> IntentRef {
    if constexpr (requires { fact.intent; }) {
      return fact.intent;
    } else if constexpr (std::is_same_v<Fact, IntentDeleted>) {
      return nullptr;
    } else {
      auto changed = std::make_shared<IntentRecord>(*before);
      change(*changed, fact);
      return changed;
    }
  };
  return std::visit(after, event);
}

std::optional<Instant> expiry_from(const Intent& intent, Instant start) {
  if (!intent.auto_expire) return std::nullopt;
  return start + std::max(Duration{1}, from_minutes(intent.max_auto_expire_minutes));
}

}  // namespace dibs::rules
