#include "rules/help.hpp"

#include "messages/text.hpp"

namespace dibs::rules {
namespace {

struct Topic {
  std::string_view name;
  /// As existing callers name it.
  std::string_view alias;
  std::string_view guide;
};

constexpr std::array topics{
    Topic{"change_control", "workflow",
          "1. start_controlled_change with the files that you will edit, and why. 2. If "
          "edit_allowed is false you are "
          "queued: call manage_change_intent with action promote and wait_seconds. 3. Edit within "
          "the scope. For more "
          "files, first call start_controlled_change with them and the intent_id. 4. "
          "finish_controlled_change. The "
          "verdict comes from the "
          "disk. accepted frees the files and signs a receipt. violated keeps them: follow "
          "next_step and finish again. "
          "To give up, use action clear."},
    Topic{"file_intents", "intents",
          "file_intent_create claims files, directories or patterns, all or none. Edit only if "
          "canProceed is true; "
          "otherwise call file_intent_wait while it is queued. Call file_intent_complete when "
          "done. Level "
          "1 reads, 2 and 3 "
          "edit, and 4 shuts out readers too. Edits to different targetSections of a file can go "
          "on together. Use one "
          "claimedBy name that no other agent uses, and claim all that you need at once, so as not "
          "to deadlock."},
    Topic{"plans", "action_plans",
          "actionPlan_create makes tasks with dependencies and files. Each agent then loops: "
          "actionPlan_claim_next "
          "with waitSeconds, do the task, and actionPlan_update_task with its agentId and status "
          "completed or failed. "
          "The task's files are claimed and freed with it. Stop when reason is done. If it is "
          "stuck, the message "
          "names the call that frees the plan."},
    Topic{"memory", "engineering_memory",
          "get_relevant_memory gives earlier decisions and incidents about paths, symbols or "
          "words. record_memory "
          "adds one; supersedes hides an older one, and contradicts links two. Accepted and "
          "violated changes are "
          "recorded for you. A stale record's subject has changed since, so check it before you "
          "rely on it."},
    Topic{"findings", "suppressions",
          "A finding counts only if your own files brought it about. Under ci, the default, "
          "syntax_error, "
          "broken_reference, import_cycle and clone block. Under strict, block_clone, dead_code, "
          "complexity, coupling "
          "and cohesion block too; under relaxed, none. To let one pass, finish with waive: [{id, "
          "reason}], which goes "
          "on the receipt."},
};

}  // namespace

Guide guide_to(const Help& call) {
  Guide list;
  for (const Topic& topic : topics) {
    const std::string asked = call.topic.value_or("");
    if (same_spelling(asked, topic.name) || same_spelling(asked, topic.alias))
      return {std::string{topic.name}, std::string{topic.guide}};
    list.topics.emplace_back(topic.name);
  }
  return list;
}

}  // namespace dibs::rules
