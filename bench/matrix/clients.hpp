#pragma once

#include <boost/json/value.hpp>

#include <functional>

#include "actors/engine.hpp"
#include "bench/workload.hpp"

namespace dibs::bench {

enum class Interface : std::uint8_t { library, stdio, http, cli };
inline constexpr std::array<std::string_view, 4> interface_names{"library", "stdio", "HTTP", "CLI"};

/// One agent's way to call any tool. Times leave out building a request and parsing its reply.
struct Client {
  struct Answer {
    boost::json::value reply;
    double microseconds = 0;
  };

  std::function<Answer(std::string_view tool, const boost::json::object& arguments)> call;
  /// Times the least that this interface can do.
  std::function<double()> ping;
};

/// Opens the store, and returns what makes clients of it. They must not outlive that.
std::function<Client()> open_store(Interface interface, const EngineOptions& options);

/// Throws if the arguments do not decode.
Command command_for(std::string_view tool, const boost::json::object& arguments);

}  // namespace dibs::bench
