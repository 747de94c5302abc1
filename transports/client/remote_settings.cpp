#include "transports/client/remote_settings.hpp"

#include "messages/json.hpp"
#include "persistence/files.hpp"
#include "transports/process.hpp"

namespace dibs::client {

std::optional<RemoteServer> remote_server(const std::filesystem::path& store) {
  if (std::string url = variable("DIBS_URL"); !url.empty())
    return RemoteServer{std::move(url), variable("DIBS_TOKEN"), variable("DIBS_CA")};
  const auto joined = read_file(store / "remote");
  if (!joined) return std::nullopt;
  const json::value settings = json::parse(*joined);
  const auto text = [&](const char* key) { return json::value_to<std::string>(settings.at(key)); };
  const std::string own_token = variable("DIBS_TOKEN");
  return RemoteServer{text("url"), own_token.empty() ? text("token") : own_token, text("ca")};
}

std::string without_endpoint(std::string url) {
  if (url.ends_with('/')) url.pop_back();
  if (url.ends_with("/mcp") && !url.ends_with("//mcp")) url.resize(url.rfind('/'));
  return url;
}

void join(const std::filesystem::path& store, const RemoteServer& server) {
  make_store_directory(store);
  const std::string authority =
      server.authority.empty() ? "" : std::filesystem::absolute(server.authority);
  replace_file(store / "remote",
               json::serialize(
                   json::object{{"url", server.url}, {"token", server.token}, {"ca", authority}}),
               Durability::synced);
}

bool leave(const std::filesystem::path& store) {
  return std::filesystem::remove(store / "remote");
}

}  // namespace dibs::client
