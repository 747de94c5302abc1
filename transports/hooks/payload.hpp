#pragma once

#include <boost/json.hpp>

#include <filesystem>
#include <optional>

#include "messages/guards/commands.hpp"

/// What each agent client gives its hooks, and takes from them.
namespace dibs::hooks {

struct Payload {
  /// Absent if the event is none of the guard's business.
  std::optional<Guard> call;
  /// Why the guard cannot tell which file is meant, if so.
  std::optional<std::string> objection;
  std::string client;
  /// As the client spells it.
  std::string event;
  /// Some directory of the repository that the client works on.
  std::filesystem::path project;
};

/// Throws if `text` is not a JSON object.
Payload read_payload(std::string text);

/// What to print to let the client go on, with `notes` for its model. It approves nothing.
std::string pass_with(const Payload& payload, const std::string& notes);

}  // namespace dibs::hooks
