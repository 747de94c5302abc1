#include "bench/matrix/clients.hpp"

#include <fmt/format.h>

#include <boost/json.hpp>

#include "actors/core/worker_pool.hpp"
#include "bench/contenders.hpp"
#include "bench/mcp_wire.hpp"
#include "messages/tools/catalog.hpp"

namespace dibs::bench {
namespace {

namespace json = boost::json;

Client library_client(Engine& engine) {
  const auto call = [&engine](std::string_view tool, const json::object& arguments) {
    Command command = command_for(tool, arguments);
    const auto done = std::make_shared<std::promise<Outcome>>();
    std::future<Outcome> outcome = done->get_future();
    const double time = microseconds_for([&] {
      engine.submit(std::move(command), {},
                    [done](Outcome&& it) { done->set_value(std::move(it)); });
      outcome.wait();
    });
    return Client::Answer{json::parse(tools::reply_json(outcome.get(), {})), time};
  };
  // A library has no ping, but each call goes to another thread and back.
  const auto ping = [other = std::make_shared<actors::WorkerPool>(1, nullptr)] {
    const auto done = std::make_shared<std::promise<void>>();
    return microseconds_for([&] {
      other->post([done] { done->set_value(); });
      done->get_future().wait();
    });
  };
  return {call, ping};
}

/// `channel` is what the wire runs over.
Client mcp_client(const std::shared_ptr<Wire>& wire, const std::shared_ptr<void>& channel) {
  const auto exchange = [wire, channel](std::string_view method, const json::object& params) {
    const std::string request = wire->frame(json::serialize(
        json::object{{"jsonrpc", "2.0"}, {"id", 1}, {"method", method}, {"params", params}}));
    std::string response;
    const double time = microseconds_for([&] { response = wire->exchange(request); });
    return Client::Answer{std::move(json::parse(response).at("result")), time};
  };
  const auto call = [exchange](std::string_view tool, const json::object& arguments) {
    auto [result, time] = exchange("tools/call", {{"name", tool}, {"arguments", arguments}});
    return Client::Answer{std::move(result.at("structuredContent")), time};
  };
  return {call, [exchange] { return exchange("ping", {}).microseconds; }};
}

Client stdio_client(const EngineOptions& options) {
  const auto bridge = std::make_shared<Process>(
      std::vector<std::string>{dibs_program(), "mcp", "--store", options.store}, options.root);
  return mcp_client(std::make_shared<Wire>(mcp_over_stdio(*bridge)), bridge);
}

Client http_client(int port) {
  const auto socket = std::make_shared<Descriptor>(connect_to(port));
  return mcp_client(std::make_shared<Wire>(mcp_over_http(*socket, bench_token)), socket);
}

Client cli_client(const EngineOptions& options) {
  const auto call = [options](std::string_view tool, const json::object& arguments) {
    const std::vector<std::string> words{dibs_program(),    "--store",
                                         options.store,     "call",
                                         std::string{tool}, json::serialize(arguments)};
    std::string printed;
    const double time = microseconds_for([&] { printed = Process{words, options.root}.finish(); });
    return Client::Answer{json::parse(printed), time};
  };
  const auto ping = [options, ping = stdio_client(options).ping] {
    return ping() + microseconds_for([&] {
             Process{{dibs_program(), "--version"}, options.root}.finish();
           });
  };
  return {call, ping};
}

}  // namespace

std::function<Client()> open_store(Interface interface, const EngineOptions& options) {
  if (interface == Interface::library)
    return [engine = std::make_shared<Engine>(options)] { return library_client(*engine); };
  const auto server = std::make_shared<Process>(serve(options.root, options.store));
  return [interface, options, server, port = port_in(server->read_line())] {
    if (interface == Interface::http) return http_client(port);
    return interface == Interface::stdio ? stdio_client(options) : cli_client(options);
  };
}

Command command_for(std::string_view tool, const json::object& arguments) {
  auto [command, warnings] = tools::decode_call(*tools::find_tool(tool), arguments);
  if (!command || !warnings.empty())
    throw std::runtime_error(
        fmt::format("{}: {}", tool, command ? warnings.front() : command.refusal().message));
  return std::move(*command);
}

}  // namespace dibs::bench
