#include "tests/support/test_engine.hpp"

#include "persistence/stepper.hpp"

namespace dibs::test {

namespace fs = std::filesystem;

TestEngine::TestEngine(EngineOptions options) : options_(std::move(options)) {
  options_.root = root();
  options_.store = store();
  options_.clock = clock_;
  fs::create_directory(store());
  restart();
}

void TestEngine::restart(Duration downtime) {
  engine_.reset();
  clock_->advance(downtime);
  engine_ = std::make_unique<Engine>(options_);
  // Environments start side by side, and a call that overtook one would race with what fell due
  // there.
  call(GetStatus{});
}

void TestEngine::advance(Duration step) {
  call(GetStatus{});
  clock_->advance(step);
  call(GetStatus{});
}

unsigned setting(const char* name, unsigned usual) {
  const char* wanted = std::getenv(name);
  return wanted == nullptr ? usual : std::stoul(wanted);
}

Outcome TestEngine::run(Command command, Caller caller) {
  return run_on(*engine_, std::move(command), std::move(caller), stepper());
}

Outcome run_on(Engine& engine, Command command, Caller caller, Stepper* stepper) {
  const auto outcome = std::make_shared<std::promise<Outcome>>();
  auto future = outcome->get_future();
  engine.submit(std::move(command), std::move(caller),
                [outcome](Outcome given) { outcome->set_value(std::move(given)); });
  if (stepper != nullptr)
    stepper->run_until([&] { return future.wait_for(0s) == std::future_status::ready; });
  return future.get();
}

Refusal TestEngine::refusal(Command command, Caller caller) {
  const Outcome outcome = run(std::move(command), std::move(caller));
  REQUIRE(std::holds_alternative<Refusal>(outcome.reply));
  return std::get<Refusal>(outcome.reply);
}

IntentReply TestEngine::claim(const std::string& agent, const std::vector<std::string>& paths,
                              int priority) {
  return call(CreateIntent{
      .files = files_of(paths), .description = "work", .claimed_by = agent, .priority = priority});
}

void TestEngine::release(const Intent& intent) {
  call(CompleteIntent{intent.id, intent.claimed_by});
}

Intent TestEngine::peek(IntentId id) {
  const IntentPage page = call(ListIntents{.limit = 1, .cursor = id.text()});
  REQUIRE(page.intents.at(0).id == id);
  return page.intents.front();
}

Files files_of(const std::vector<std::string>& paths) {
  Files files;
  for (const std::string& path : paths) files.push_back({path});
  return files;
}

const Overlap& overlap_in(const IntentReply& reply) {
  if (!reply.overlap) throw std::runtime_error(reply.id.text() + " is not live");
  return *reply.overlap;
}

}  // namespace dibs::test
