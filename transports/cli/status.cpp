#include "transports/cli/status.hpp"

#include <fmt/core.h>

#include <boost/json.hpp>

#include "messages/intents/values.hpp"
#include "messages/json.hpp"
#include "messages/text.hpp"
#include "transports/cli/render.hpp"
#include "transports/table.hpp"

namespace dibs::cli {
namespace {

std::string agent_of(const json::value& intent) {
  std::string agent = string_at(intent, "claimedBy");
  if (const auto environment = string_at(intent, "environmentId");
      environment != default_environment) {
    agent += fmt::format(" [{}]", environment);
  }
  return intent.as_object().contains("ownerGone") ? agent + " (gone)" : agent;
}

std::string files_of(const json::value& intent) {
  constexpr std::size_t shown = 3;
  const json::array& files = intent.at("files").as_array();
  std::string text;
  for (std::size_t i = 0; i < std::min(files.size(), shown); ++i) {
    text += (i == 0 ? "" : ", ") + string_at(files[i], "filePath");
  }
  return files.size() > shown ? text + ", …" : text;
}

std::string section(std::string_view title, const json::value& total, std::vector<Row> rows) {
  const std::size_t shown = rows.size() - 1;
  const auto all = total.to_number<std::size_t>();
  return fmt::format("{}{}{}", heading(fmt::format("{} ({})", title, all)),
                     format_table(std::move(rows)),
                     all > shown ? fmt::format("… and {} more\n", all - shown) : "");
}

}  // namespace

std::string format_status(const json::value& status) {
  std::vector<Row> held{{"ID", "AGENT", "FILES", "FOR"}};
  for (const json::value& intent : status.at("holders").as_array()) {
    held.push_back({string_at(intent, "id"), agent_of(intent), files_of(intent),
                    cell_of(intent, "description")});
  }
  std::vector<Row> waiting{{"ID", "AGENT", "FILES", "BEHIND", "FOR"}};
  for (const json::value& intent : status.at("waiters").as_array()) {
    const std::string blocker =
        fmt::format("{} ({})", string_at(intent, "waitsForAgent"), string_at(intent, "waitsFor"));
    waiting.push_back({string_at(intent, "id"), agent_of(intent), files_of(intent), blocker,
                       cell_of(intent, "description")});
  }
  std::string text =
      held.size() == 1 ? "No files are held.\n" : section("Held", status.at("active"), held);
  if (waiting.size() > 1) text += '\n' + section("Waiting", status.at("queued"), waiting);

  std::vector<Row> plans{{"ID", "NAME", "COMPLETED", "RUNNING", "FAILED", "TASKS"}};
  for (const json::value& plan : status.at("plans").as_array()) {
    const json::value& counts = plan.at("counts");
    std::size_t tasks = 0;
    for (const auto& count : counts.as_object()) tasks += count.value().to_number<std::size_t>();
    plans.push_back({string_at(plan, "planId"), cell_of(plan, "name"), cell_of(counts, "completed"),
                     cell_of(counts, "in-progress"), cell_of(counts, "failed"),
                     std::to_string(tasks)});
  }
  if (plans.size() > 1) text += '\n' + section("Plans in progress", plans.size() - 1, plans);
  return text;
}

}  // namespace dibs::cli
