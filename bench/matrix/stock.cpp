#include "bench/matrix/stock.hpp"

#include <fmt/format.h>

#include "bench/embedded.hpp"
#include "bench/matrix/clients.hpp"

namespace dibs::bench {
namespace {

namespace json = boost::json;

void add_closed_intents(Engine& engine, Inputs& inputs, std::size_t count) {
  constexpr std::size_t at_once = 20;
  for (std::size_t made = 0; made < count; made += at_once) {
    call_many(engine, at_once, [&](std::size_t /*i*/) {
      return command_for("file_intent_create",
                         inputs.claim(inputs.files(inputs.paths.busy),
                                      fmt::format("agent-{}", inputs.below(1000))));
    });
    call_many(engine, at_once, [&](std::size_t i) {
      return CancelIntent{{made + at_once - i}, "bench", true};
    });
  }
}

Command plan_of(Inputs& inputs, std::string_view id, std::size_t size) {
  json::array tasks;
  for (std::size_t i = 0; i < size; ++i)
    tasks.emplace_back(inputs.task(i)).as_object()["id"] = fmt::format("t{}", i);
  return command_for("actionPlan_create", {{"planId", id}, {"name", id}, {"tasks", tasks}});
}

}  // namespace

void fill_store(const EngineOptions& options, const Stock& stock, const Paths& paths) {
  Engine engine{options};
  Inputs inputs{paths, 1};
  add_closed_intents(engine, inputs, stock.closed_intents);
  call_many(engine, stock.memories, [&](std::size_t i) {
    return command_for("record_memory", {{"statement", fmt::format("Keep rule {} in mind.", i)},
                                         {"subject_paths", inputs.pick(paths.quiet)}});
  });
  call_many(engine, stock.plans, [&](std::size_t i) {
    return i == 0 ? plan_of(inputs, main_plan, stock.tasks)
                  : plan_of(inputs, fmt::format("plan-{}", i), 10);
  });
  // Some agents have several, so that there are those who both hold and wait.
  call_many(engine, stock.live_intents, [&](std::size_t /*i*/) {
    return command_for("file_intent_create",
                       inputs.claim(inputs.files(paths.busy),
                                    fmt::format("agent-{}", inputs.below(stock.live_intents))));
  });
}

}  // namespace dibs::bench
