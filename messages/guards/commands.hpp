#pragma once

#include <optional>
#include <string>

#include "messages/identity.hpp"
#include "messages/vocabulary.hpp"

/// What `dibs hook` asks. messages/guards/tools.hpp describes each field.
namespace dibs {

enum class HookEvent : std::uint8_t {
  before_edit,
  after_edit,
  before_command,
  after_command,
  before_tool,
  prompt,
  stop,
  exit,
  commit
};
constexpr auto names_of(HookEvent) {
  return std::to_array<std::string_view>({"before_edit", "after_edit", "before_command",
                                          "after_command", "before_tool", "prompt", "stop", "exit",
                                          "commit"});
}

struct Ruling {
  /// Why the edit or commit must not go ahead.
  std::optional<std::string> denial;
  /// What the agent should know besides.
  std::vector<std::string> notes;
};
BOOST_DESCRIBE_STRUCT(Ruling, (), (denial, notes))

struct Guard {
  using Reply = Ruling;
  HookEvent event{};
  std::string client = "agent";
  std::string conversation;
  std::string sub_agent;
  std::string agent;
  std::string use_id;
  std::string directory;
  std::vector<std::string> paths;
  std::string tool;
  std::string input;
  bool takes_notes = false;
};

}  // namespace dibs
