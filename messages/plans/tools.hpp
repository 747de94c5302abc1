#pragma once

#include "messages/intents/tools.hpp"
#include "messages/plans/commands.hpp"

namespace dibs::tools {

template <>
inline constexpr auto declaration<TaskFields> =
    object(optional("id", &TaskFields::id, "").also("taskId"),
           optional("name", &TaskFields::name, "A new task needs one."),
           optional("description", &TaskFields::description, "", a_note),
           optional("priority", &TaskFields::priority, ""),
           optional("taskType", &TaskFields::task_type, "", a_name_or_blank),
           optional("status", &TaskFields::status, ""),
           optional("assignedTo", &TaskFields::assigned_to, "", a_name_or_blank),
           optional("estimatedTime", &TaskFields::estimated_time, "Minutes.", some_minutes),
           optional("dependencies", &TaskFields::dependencies, "Ids or names of tasks.",
                    {.items = limits::dependencies, .may_be_empty = true}),
           optional("files", &TaskFields::files, "Claimed with the task.", {.may_be_empty = true}),
           optional("result", &TaskFields::result, "A note for the tasks that follow.", a_note))
        .ignoring("type");

template <>
inline constexpr auto declaration<CreatePlan> =
    tool({"actionPlan_create", Effect::changes,
          "Make a plan: tasks that many agents take with actionPlan_claim_next. Give each task its "
          "files and dependencies, so that no two running tasks collide."},
         required("name", &CreatePlan::name, ""),
         optional("description", &CreatePlan::description, "", a_note),
         optional("tasks", &CreatePlan::tasks, "", {.items = limits::tasks, .may_be_empty = true})
             .also("items"),
         optional("planId", &CreatePlan::plan_id, "Made up, if left out."),
         optional("agentId", &CreatePlan::agent_id, "The author."),
         optional("agentName", &CreatePlan::agent_name, "", a_name_or_blank),
         optional("status", &CreatePlan::status, ""),
         optional("environmentId", &CreatePlan::environment_id, ""))
        .as_command("plan create");

template <>
inline constexpr auto declaration<ClaimNext> =
    tool({"actionPlan_claim_next", Effect::changes,
          "Take the best task that can start now, with its files. When done, set its status with "
          "actionPlan_update_task. With no task, reason is done, waiting (call again with "
          "waitSeconds) or stuck."},
         required("planId", &ClaimNext::plan_id, ""),
         required("agentId", &ClaimNext::agent_id, "Your agent name."),
         optional("taskId", &ClaimNext::task_id, "Take this task or none."),
         optional("waitSeconds", &ClaimNext::wait_seconds, "", a_wait),
         optional("autoExpire", &ClaimNext::auto_expire,
                  "Give the task back after maxAutoExpireMinutes."),
         optional("maxAutoExpireMinutes", &ClaimNext::max_auto_expire_minutes, "", a_lifetime))
        .as_command("plan next");

template <>
inline constexpr auto declaration<UpdateTask> =
    tool({"actionPlan_update_task", Effect::changes,
          "Change a task. Status completed or failed ends it and frees its files; pending retries "
          "it."},
         required("planId", &UpdateTask::plan_id, ""), required("taskId", &UpdateTask::task_id, ""),
         required("task", &UpdateTask::task, "Only the fields to change."),
         optional("agentId", &UpdateTask::agent_id, "Your agent name; needed for a running task."),
         optional("force", &UpdateTask::force, "Change another agent's task."))
        .as_command("plan update-task");

template <>
inline constexpr auto declaration<AddTask> =
    tool({"actionPlan_add_task", Effect::changes,
          "Add a task to a plan. It may depend on tasks still to come.", "actionPlan_addTask"},
         required("planId", &AddTask::plan_id, ""), required("task", &AddTask::task, ""))
        .as_command("plan add-task");

template <>
inline constexpr auto declaration<GetPlan> =
    tool({"actionPlan_get", Effect::reads,
          "A plan with its tasks, what is ready, and its critical path."},
         required("planId", &GetPlan::plan_id, ""),
         optional("status", &GetPlan::status, "Only these tasks.", {.may_be_empty = true}))
        .as_command("plan get");

template <>
inline constexpr auto declaration<ListPlans> =
    tool({"actionPlan_getAll", Effect::reads, "All plans, newest first."},
         optional("status", &ListPlans::status, "", {.may_be_empty = true}))
        .as_command("plan list");

template <>
inline constexpr auto declaration<UpdatePlan> =
    tool({"actionPlan_update", Effect::changes,
          "Change a plan. While its status is set to failed or completed, it hands nothing out."},
         required("planId", &UpdatePlan::plan_id, ""), optional("name", &UpdatePlan::name, ""),
         optional("description", &UpdatePlan::description, "", a_note),
         optional("status", &UpdatePlan::status, ""),
         optional("agentId", &UpdatePlan::agent_id, "").unlisted(),
         optional("agentName", &UpdatePlan::agent_name, "", a_name_or_blank).unlisted())
        .as_command("plan update");

template <>
inline constexpr auto declaration<DeletePlan> =
    tool({"actionPlan_delete", Effect::destroys,
          "Delete a plan, and free its running tasks' files."},
         required("planId", &DeletePlan::plan_id, ""))
        .as_command("plan delete");

}  // namespace dibs::tools
