#include "bench/matrix/script.hpp"

#include <fmt/format.h>

#include <boost/json/serialize.hpp>

#include <fstream>

namespace dibs::bench {

namespace json = boost::json;

Script::Script(Client client, const Paths& paths, const Stock& stock, unsigned seed,
               std::function<double()> next_turn)
    : client_(std::move(client)),
      inputs_(paths, seed),
      stock_(stock),
      agent_(fmt::format("timed-{}", seed)),
      next_turn_(std::move(next_turn)) {}

json::value Script::call(const Row& row, const json::object& arguments) {
  const double late = next_turn_();
  auto [reply, time] = client_.call(row.tool, arguments);
  if (reply.as_object().contains("error"))
    throw std::runtime_error(fmt::format("{}: {}", row.tool, json::serialize(reply)));
  times[row].push_back(late + time);
  return std::move(reply);
}

void Script::use_intents() {
  const Paths& paths = inputs_.paths;
  const json::value own = call({"file_intent_create", Reach::item, "free files"},
                               inputs_.claim(inputs_.files(paths.quiet), agent_));
  const json::value& id = own.at("id");
  call({"file_intent_update"}, {{"id", id}, {"description", "Rename a function too"}});
  // Only with several scripts at once can it be queued.
  if (own.at("status") == "active") {
    call({"file_intent_wait"}, {{"id", id}});
    call({"file_intent_complete"}, {{"id", id}, {"closedBy", agent_}});
  }
  call({"file_intent_delete"}, {{"id", id}});

  call({"file_intent_check_overlap"},
       {{"files", inputs_.files(paths.busy)}, {"claimedBy", agent_}});
  const json::value rival = call({"file_intent_create", Reach::item, "among others' claims"},
                                 inputs_.claim(inputs_.files(paths.busy), agent_));
  call({"file_intent_get", Reach::item, "live"}, {{"id", rival.at("id")}});
  call({"file_intent_cancel"}, {{"id", rival.at("id")}, {"closedBy", agent_}});
  call({"file_intent_get", Reach::item, "closed"},
       {{"id", IntentId{1 + inputs_.below(stock_.closed_intents)}.text()}});
  call({"help"}, {{"topic", "file_intents"}});
}

void Script::use_plans() {
  call({"actionPlan_add_task"}, {{"planId", main_plan}, {"task", inputs_.task(stock_.tasks)}});
  const json::value next = call({"actionPlan_claim_next"},
                                {{"planId", main_plan}, {"agentId", agent_}, {"autoExpire", true}});
  if (const json::value* task = next.as_object().if_contains("task")) {
    call({"actionPlan_update_task"},
         {{"planId", main_plan},
          {"taskId", task->at("id")},
          {"agentId", agent_},
          {"task", json::object{{"status", "completed"}, {"result", "Done as asked."}}}});
  }
  const json::value plan =
      call({"actionPlan_create"}, {{"name", "A small job"}, {"tasks", inputs_.task(0)}});
  call({"actionPlan_update"}, {{"planId", plan.at("planId")}, {"name", "A smaller job"}});
  call({"actionPlan_delete"}, {{"planId", plan.at("planId")}});
}

void Script::read_lists() {
  const std::filesystem::path file = inputs_.pick(inputs_.paths.busy);
  const IntentId live{stock_.closed_intents + 1 + inputs_.below(stock_.live_intents / 2)};
  call({"file_intent_list", Reach::many});
  call({"file_intent_list", Reach::many, "by part of a path"},
       {{"filePathContains", file.filename().native()}, {"status", "cancelled"}});
  call({"file_intent_get_by_agent", Reach::many},
       {{"agentId", fmt::format("agent-{}", inputs_.below(1000))}});
  call({"file_intent_get_blocked", Reach::many}, {{"id", live.text()}});
  call({"file_intent_get_files_with_intents", Reach::many});
  call({"actionPlan_get", Reach::many}, {{"planId", main_plan}});
  call({"actionPlan_getAll", Reach::many});
  call({"status", Reach::many});
  call({"log", Reach::many}, {{"after", inputs_.below(stock_.closed_intents)}});
  call({"receipts", Reach::many});
  call({"changes", Reach::many});
}

void Script::claim_widely() {
  const json::value claim = call({"file_intent_create", Reach::many, "1,000 files"},
                                 inputs_.claim(inputs_.files(inputs_.paths.busy, 1000), agent_));
  call({"file_intent_cancel", Reach::many, "1,000 files"},
       {{"id", claim.at("id")}, {"closedBy", agent_}});

  // All who are passed then wait for it, and must be searched for a deadlock.
  json::object urgent = inputs_.claim(inputs_.files(inputs_.paths.busy, 3), agent_);
  urgent["priority"] = 10;
  const json::value passing =
      call({"file_intent_create", Reach::item, "passing the queue"}, urgent);
  call({"file_intent_cancel", Reach::item, "from the head of the queue"},
       {{"id", passing.at("id")}, {"closedBy", agent_}});
}

void Script::use_changes() {
  const Paths& paths = inputs_.paths;
  const std::string& file = inputs_.pick(paths.quiet);
  call(
      {"guard", Reach::worktree, "before an edit"},
      {{"event", "before_edit"}, {"conversation", agent_}, {"paths", (paths.top / file).native()}});
  call({"guard", Reach::item, "the end of a turn"}, {{"event", "stop"}, {"conversation", agent_}});

  call({"analyze_repository", Reach::worktree});
  call({"record_memory", Reach::worktree},
       {{"statement", "Callers rely on this order."}, {"subject_paths", file}});
  call({"get_relevant_memory", Reach::worktree}, {{"scope", file}});
  const json::value change =
      call({"start_controlled_change", Reach::worktree},
           {{"scope", file}, {"intent", "Add a constant"}, {"agent", agent_}});
  const json::value& id = change.at("intent_id");
  std::ofstream{paths.top / file, std::ios::app} << "ADDED = " << inputs_.below(1000) << '\n';
  call({"manage_change_intent", Reach::item, "get", true}, {{"action", "get"}, {"intent_id", id}});
  call({"manage_change_intent", Reach::item, "renew"},
       {{"action", "renew"}, {"intent_id", id}, {"agent", agent_}});
  call({"manage_change_intent", Reach::worktree, "check"},
       {{"action", "check"}, {"intent_id", id}});
  if (call({"finish_controlled_change", Reach::worktree}, {{"intent_id", id}}).at("status") !=
      "accepted")
    throw std::runtime_error("a change to " + file + " was not accepted");
}

void Script::read_views() {
  for (const char* view : {"overview", "timeline", "contention"}) call({view, Reach::store});
}

void Script::keep_up(const std::filesystem::path& empty_directory) {
  call({"backup", Reach::store}, {{"directory", (empty_directory / "copy").native()}});
  call({"check", Reach::store});
}

}  // namespace dibs::bench
