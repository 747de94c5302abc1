// dibs-remote: what other machines need, with OpenSSL, which `dibs` itself must not spend time
// loading. It is started as
//   dibs-remote relay STORE      with the socket to be relayed as its standard input
//   dibs-remote join|leave|create|list|revoke STORE NAME|ID ""|json

#include <fmt/format.h>

#include <csignal>

#include "messages/json.hpp"
#include "transports/frames.hpp"
#include "transports/process.hpp"
#include "transports/remote/dial.hpp"
#include "transports/table.hpp"
#include "transports/visitor_tokens.hpp"

namespace dibs::remote {
namespace {

void print_tokens(const std::filesystem::path& store, bool as_json) {
  std::vector<Row> rows{{"ID", "CREATED", "MAY"}};
  json::array list;
  for (const VisitorToken& token : list_tokens(store)) {
    rows.push_back(
        {token.id(), token.created_at, token.agent.empty() ? "read" : "act as " + token.agent});
    json::object item{
        {"id", token.id()}, {"createdAt", token.created_at}, {"readOnly", token.agent.empty()}};
    if (!token.agent.empty()) item["agent"] = token.agent;
    list.push_back(std::move(item));
  }
  fmt::print("{}", as_json        ? printable(json::serialize(list)) + '\n'
                   : list.empty() ? "None.\n"
                                  : format_table(rows));
}

void run(const std::vector<std::string>& words) {
  const std::string& action = words.at(0);
  const std::filesystem::path store = words.at(1);
  const auto server = client::remote_server(store);
  if (server && (action == "create" || action == "list" || action == "revoke"))
    throw std::runtime_error("tokens are managed on the server's machine");
  if (action == "create") return fmt::print("{}\n", make_token(store, words.at(2)));
  if (action == "list") return print_tokens(store, !words.at(3).empty());
  if (action == "leave")
    return fmt::print(
        "{}\n", client::leave(store) ? "Left. Start the agents anew." : "It had joined no server.");
  if (action == "revoke") {
    if (!revoke_token(store, words.at(2)))
      throw std::runtime_error("no token has this id. `dibs token list` gives them.");
    std::string answer;
    if (const Descriptor socket = frames::connect(store);
        socket && frames::send(socket, frames::Kind::revoked))
      read_some(socket.get(), answer);
    return fmt::print("Revoked.\n");
  }
  if (!server) throw std::runtime_error("name the server with --url");
  if (action == "relay") {
    leave_starter();
    return relay(*server, Descriptor{STDIN_FILENO}, [] { ::dup2(STDOUT_FILENO, STDERR_FILENO); });
  }
  relay(*server, Descriptor{}, [&] { client::join(store, *server); });
  fmt::print("Joined {}. Start the agents anew.\n", printable(server->url));
}

}  // namespace
}  // namespace dibs::remote

int main(int argc, char** argv) {
  std::signal(SIGPIPE, SIG_IGN);
  try {
    dibs::remote::run({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    // The starter of a relay shows it.
    const bool is_relay = argc > 1 && argv[1] == std::string_view{"relay"};
    std::fprintf(stderr, "%s%s\n", is_relay ? "" : "dibs: ", dibs::printable(error.what()).c_str());
    return 1;
  }
}
