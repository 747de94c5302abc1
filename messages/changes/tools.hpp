#pragma once

#include "messages/changes/commands.hpp"
#include "messages/intents/tools.hpp"

namespace dibs::tools {

inline constexpr Bounds some_paths{.bytes = limits::path_bytes, .may_be_empty = true};
inline constexpr Bounds some_names{.may_be_empty = true};
inline constexpr Bounds a_statement{.bytes = limits::note_bytes};

template <>
inline constexpr auto declaration<Scope> =
    object(required("allowed_files", &Scope::allowed_files, "", a_path),
           optional("allowed_related", &Scope::allowed_related, "", some_paths),
           optional("forbidden", &Scope::forbidden, "", some_paths))
        .or_just_its_first();

template <>
inline constexpr auto declaration<Waiver> =
    object(required("id", &Waiver::id, ""), required("reason", &Waiver::reason, "", a_statement));

template <>
inline constexpr auto declaration<StartChange> =
    tool({"start_controlled_change", Effect::changes,
          "Claim a scope of files, and get your edits checked against it at the end. Edit only if "
          "edit_allowed is "
          "true, then call finish_controlled_change. To widen a scope, call again with its "
          "intent_id."},
         optional("scope", &StartChange::scope,
                  "Required: the files, directories or patterns to edit."),
         optional("intent", &StartChange::intent, "Why; required for a new change.", a_note),
         optional("agent", &StartChange::agent, "Your agent name."),
         optional("intent_id", &StartChange::intent_id,
                  "A change to widen, or an intent to put under control."),
         optional("root", &StartChange::root, "Another worktree.", a_path),
         optional("priority", &StartChange::priority, "", a_priority),
         optional("on_conflict", &StartChange::on_conflict, ""),
         optional("wait_seconds", &StartChange::wait_seconds, "", a_wait),
         optional("ttl_seconds", &StartChange::ttl_seconds, "3600 if left out.",
                  {.least = 0, .most = limits::minutes * 60, .above_least = true}),
         optional("strictness", &StartChange::strictness, ""),
         optional("max_lines", &StartChange::max_lines, "Added plus removed.", between(0, 1e9)))
        .ignoring("expected_effects blast_radius_depth blast_radius_detail dirty_scope_policy")
        .as_command("change start");

template <>
inline constexpr auto declaration<FinishChange> =
    tool({"finish_controlled_change", Effect::changes,
          "Check the files on disk against the scope, and for new syntax errors, broken imports, "
          "cycles and copied code. "
          "If accepted, the files are freed and a receipt is signed. If not, follow next_step."},
         required("intent_id", &FinishChange::intent_id, ""),
         optional("review_text", &FinishChange::review_text, "A note for later agents.", a_note),
         optional("not_mine", &FinishChange::not_mine, "Changed files that you did not edit.",
                  some_paths),
         optional("waive", &FinishChange::waive, "Findings to let pass.", some_names),
         optional("after_run_id", &FinishChange::after_run_id, ""),
         optional("changed_files", &FinishChange::changed_files, "", some_paths),
         optional("strictness", &FinishChange::strictness, "").unlisted())
        .ignoring(
            "root agent diff_ref claims_text create_receipt propose_memory detail_level "
            "patch_trail_detail")
        .as_command("change finish");

template <>
inline constexpr auto declaration<ManageChange> =
    std::apply(
        [](auto... of_start) {
          return tool({"manage_change_intent", Effect::changes,
                       "Act on a change by intent_id. promote with wait_seconds waits for its "
                       "turn; check gives the verdict without finishing; recover takes over an "
                       "abandoned one; clear gives it up. queue and declare are "
                       "start_controlled_change."},
                      required("action", &ManageChange::action, ""), of_start.briefly()...)
              .ignoring("run_id expected_effects diff_ref changed_files lease_seconds");
        },
        declaration<StartChange>.fields)
        .as_command("change manage");

template <>
inline constexpr auto declaration<AnalyzeRepository> =
    tool({"analyze_repository", Effect::reads,
          "The repository's languages and worst findings. Changes do not need it."},
         optional("root", &AnalyzeRepository::root, "", a_path))
        .ignoring(
            "analysis_mode respect_pyproject changed_paths git_diff_ref cache_policy processes")
        .as_command("change analyze");

template <>
inline constexpr auto declaration<Recall> =
    tool({"get_relevant_memory", Effect::reads,
          "Earlier decisions and incidents about these files, symbols or words."},
         optional("scope", &Recall::scope, "Paths.", some_paths),
         optional("intent_id", &Recall::intent_id, ""),
         optional("symbols", &Recall::symbols, "", some_names),
         optional("query", &Recall::query, "", a_path),
         optional("max_records", &Recall::max_records, "", between(1, limits::page_items)),
         optional("root", &Recall::root, "", a_path).unlisted())
        .ignoring("include_stale include_drafts detail_level")
        .as_command("memory search");

template <>
inline constexpr auto declaration<Remember> =
    tool({"record_memory", Effect::changes, "Leave a note for whoever next works on these files.",
          "manage_engineering_memory"},
         required("statement", &Remember::statement, "", a_statement),
         required("subject_paths", &Remember::subject_paths, "", a_path).also("subject_path"),
         optional("record_type", &Remember::record_type, ""),
         optional("symbols", &Remember::symbols, "", some_names),
         optional("supersedes", &Remember::supersedes, "Record ids.", some_names),
         optional("contradicts", &Remember::contradicts, "Record ids.", some_names),
         optional("agent", &Remember::agent, ""),
         optional("root", &Remember::root, "", a_path).unlisted())
        .ignoring("action")
        .as_command("memory add");

template <>
inline constexpr auto declaration<Help> = tool({"help", Effect::reads,
                                                "A short guide; with no topic, the topics."},
                                               optional("topic", &Help::topic, "", a_name_or_blank))
                                              .ignoring("detail")
                                              .as_command("guide");

template <>
inline constexpr auto declaration<ListReceipts> =
    tool({.name = "receipts", .help = "Receipts, oldest first.", .is_listed = false});

}  // namespace dibs::tools
