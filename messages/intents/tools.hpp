#pragma once

#include "messages/intents/commands.hpp"
#include "messages/tools/declaration.hpp"

namespace dibs::tools {

inline constexpr Bounds a_priority = between(1, 10);
inline constexpr std::string_view files_help =
    "Files, directories (src/) or patterns (src/**/*.ts), from the repository's root.";
inline constexpr std::string_view environment_help = "Environments never see each other's intents.";

template <>
inline constexpr auto declaration<FileEntry> =
    object(required("filePath", &FileEntry::file_path, "", a_path).also("path"),
           optional("intentLevel", &FileEntry::intent_level,
                    "1 read, 2 minor, 3 moderate, 4 exclusive.",
                    between(level::read, level::major)),
           optional("targetSections", &FileEntry::target_sections,
                    "Only these symbols or lines (L10-40).",
                    {.items = limits::sections, .may_be_empty = true}))
        .or_just_its_first();

template <>
inline constexpr auto declaration<CreateIntent> =
    tool({"file_intent_create", Effect::changes,
          "Claim files before you edit them; all are granted, or none. Edit only if canProceed is "
          "true. If not, you are queued: call file_intent_wait. When done, call "
          "file_intent_complete."},
         required("files", &CreateIntent::files, files_help).also("filePaths"),
         required("description", &CreateIntent::description, "What you will do.", a_note),
         required("claimedBy", &CreateIntent::claimed_by,
                  "Your agent name: one that no other agent uses, the same in every call."),
         optional("environmentId", &CreateIntent::environment_id, environment_help),
         optional("claimedByName", &CreateIntent::claimed_by_name, "For display.", a_name_or_blank),
         optional("estimatedDuration", &CreateIntent::estimated_duration, "Minutes.", some_minutes),
         optional("priority", &CreateIntent::priority, "Higher goes first.", a_priority),
         optional("autoExpire", &CreateIntent::auto_expire, "End it after maxAutoExpireMinutes."),
         optional("maxAutoExpireMinutes", &CreateIntent::max_auto_expire_minutes,
                  "Needs autoExpire.", a_lifetime),
         optional("onConflict", &CreateIntent::on_conflict, ""))
        .as_command("intent create");

template <>
inline constexpr auto declaration<WaitForIntent> =
    tool({"file_intent_wait", Effect::reads,
          "Wait for a queued intent's turn. If it is still queued on return, call again."},
         required("id", &WaitForIntent::id, ""),
         optional("timeoutSeconds", &WaitForIntent::timeout_seconds, "", a_wait))
        .as_command("intent wait");

template <>
inline constexpr auto declaration<CompleteIntent> =
    tool({"file_intent_complete", Effect::changes, "Free an active intent's files: you are done."},
         required("id", &CompleteIntent::id, ""),
         required("closedBy", &CompleteIntent::closed_by, "Your agent name.").also("claimedBy"),
         optional("force", &CompleteIntent::force, "Close another agent's intent."))
        .as_command("intent complete");

template <>
inline constexpr auto declaration<CancelIntent> =
    tool({"file_intent_cancel", Effect::changes, "Give up an active or queued intent."},
         required("id", &CancelIntent::id, ""),
         required("closedBy", &CancelIntent::closed_by, "Your agent name.").also("cancelledBy"),
         optional("force", &CancelIntent::force, "Close another agent's intent."))
        .as_command("intent cancel");

template <>
inline constexpr auto declaration<UpdateIntent> =
    tool({"file_intent_update", Effect::changes,
          "Change a live intent. If added files are taken, an active one keeps what it had."},
         required("id", &UpdateIntent::id, ""),
         optional("files", &UpdateIntent::files, "The whole new list.").also("filePaths"),
         optional("description", &UpdateIntent::description, "", a_note),
         optional("estimatedDuration", &UpdateIntent::estimated_duration, "Minutes.", some_minutes),
         optional("priority", &UpdateIntent::priority, "", a_priority),
         optional("autoExpire", &UpdateIntent::auto_expire, "true starts or renews the expiry."),
         optional("maxAutoExpireMinutes", &UpdateIntent::max_auto_expire_minutes, "", a_lifetime),
         optional("updatedBy", &UpdateIntent::updated_by, "Who does it, if not the owner.")
             .unlisted())
        .as_command("intent update");

template <>
inline constexpr auto declaration<GetIntent> = tool({"file_intent_get", Effect::reads,
                                                     "One intent, and who overlaps it."},
                                                    required("id", &GetIntent::id, ""))
                                                   .as_command("intent get");

template <>
inline constexpr auto declaration<CheckOverlap> =
    tool({"file_intent_check_overlap", Effect::reads,
          "Whether a claim on these files would be granted now. Claims nothing."},
         required("files", &CheckOverlap::files, "").also("filePaths"),
         optional("environmentId", &CheckOverlap::environment_id, ""),
         optional("excludeIntentId", &CheckOverlap::exclude_intent_id,
                  "Answer for an update of this intent."),
         optional("claimedBy", &CheckOverlap::claimed_by, "Your agent name."),
         optional("priority", &CheckOverlap::priority, "", a_priority))
        .as_command("intent overlap");

template <>
inline constexpr auto declaration<GetBlocked> =
    tool({"file_intent_get_blocked", Effect::reads,
          "The queued intents that an intent blocks, in queue order."},
         required("id", &GetBlocked::id, ""))
        .as_command("intent blocked");

template <>
inline constexpr auto declaration<ListIntents> =
    tool({"file_intent_list", Effect::reads, "Live and past intents, newest first."},
         optional("environmentId", &ListIntents::environment_id, "All, if left out."),
         optional("status", &ListIntents::status, "", {.may_be_empty = true}),
         optional("claimedBy", &ListIntents::claimed_by, ""),
         optional("filePathContains", &ListIntents::file_path_contains, "",
                  {.bytes = limits::path_bytes, .may_be_empty = true}),
         optional("createdAfter", &ListIntents::created_after, "ISO 8601."),
         optional("createdBefore", &ListIntents::created_before, "ISO 8601."))
        .as_command("intent list");

template <>
inline constexpr auto declaration<GetByAgent> =
    tool({"file_intent_get_by_agent", Effect::reads, "One agent's intents, newest first."},
         required("agentId", &GetByAgent::agent_id, ""),
         optional("status", &GetByAgent::status, "", {.may_be_empty = true}))
        .as_command("intent by-agent");

template <>
inline constexpr auto declaration<GetHeldFiles> =
    tool({"file_intent_get_files_with_intents", Effect::reads,
          "The paths that active intents hold, in order of path."},
         optional("environmentId", &GetHeldFiles::environment_id, ""))
        .as_command("intent files");

template <>
inline constexpr auto declaration<DeleteIntent> =
    tool({"file_intent_delete", Effect::destroys,
          "Erase an intent from all replies. To just free files, complete or cancel it."},
         required("id", &DeleteIntent::id, ""))
        .as_command("intent delete");

}  // namespace dibs::tools
