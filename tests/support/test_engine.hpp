#pragma once

#include <catch2/catch.hpp>

#include <filesystem>

#include "actors/engine.hpp"
#include "persistence/files.hpp"

namespace dibs::test {

using namespace std::chrono_literals;

struct TempDirectory : ScratchDirectory {
  TempDirectory()
      : ScratchDirectory(std::filesystem::canonical(std::filesystem::temp_directory_path())) {}
};

inline constexpr Instant start_of_time{std::chrono::sys_days{std::chrono::year{2030} / 1 / 1}};

/// A number from the environment, for longer runs.
unsigned setting(const char* name, unsigned usual);

/// Blocks, or takes the stepper's steps, until the call is answered.
Outcome run_on(Engine& engine, Command command, Caller caller = {}, Stepper* stepper = nullptr);

/// The real engine on a real store, with a clock that moves only when told.
class TestEngine {
 public:
  explicit TestEngine(EngineOptions options = {});

  /// Closes the store, lets `downtime` pass, and opens it again.
  void restart(Duration downtime = {});
  void stop() { engine_.reset(); }

  /// Lets the engine take the calls made so far, moves the clock, and lets it deal with what fell
  /// due.
  void advance(Duration step);

  [[nodiscard]] Instant now() const { return clock_->now(); }
  [[nodiscard]] Stepper* stepper() const { return options_.stepper; }
  [[nodiscard]] ManualClock& clock() const { return *clock_; }
  [[nodiscard]] const std::filesystem::path& root() const { return directory_.path(); }
  [[nodiscard]] std::filesystem::path store() const { return root() / ".dibs"; }
  Engine& operator*() { return *engine_; }
  Engine* operator->() { return engine_.get(); }

  Outcome run(Command command, Caller caller = {});

  /// The reply. A refusal fails the test.
  template <class Call>
  typename Call::Reply call(Call command, const Caller& caller = {}) {
    Outcome outcome = run(std::move(command), caller);
    if (const auto* refusal = std::get_if<Refusal>(&outcome.reply)) FAIL(refusal->message);
    return std::get<typename Call::Reply>(std::move(outcome.reply));
  }

  /// The refusal. Any other reply fails the test.
  Refusal refusal(Command command, Caller caller = {});

  IntentReply claim(const std::string& agent, const std::vector<std::string>& paths,
                    int priority = 5);
  void release(const Intent& intent);
  /// Reads it without picking it up.
  Intent peek(IntentId id);

 private:
  TempDirectory directory_;
  std::shared_ptr<ManualClock> clock_ = std::make_shared<ManualClock>(start_of_time);
  EngineOptions options_;
  std::unique_ptr<Engine> engine_;
};

Files files_of(const std::vector<std::string>& paths);

/// Fails if the reply is of a closed intent.
const Overlap& overlap_in(const IntentReply& reply);

}  // namespace dibs::test

namespace Catch {

template <dibs::NamedEnum E>
struct StringMaker<E> {
  static std::string convert(E value) { return std::string{name_of(value)}; }
};

template <char Prefix>
struct StringMaker<dibs::Id<Prefix>> {
  static std::string convert(dibs::Id<Prefix> id) { return id.text(); }
};

}  // namespace Catch
