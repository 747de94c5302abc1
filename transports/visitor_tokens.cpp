#include "transports/visitor_tokens.hpp"

#include <fcntl.h>

#include "analysis/crypto/crypto.hpp"
#include "messages/json.hpp"
#include "messages/time.hpp"
#include "persistence/descriptor.hpp"
#include "persistence/files.hpp"
#include "transports/token.hpp"

namespace dibs {
namespace {

namespace fs = std::filesystem;

fs::path file_of(const fs::path& store, std::string_view secret) {
  return store / "tokens" / analysis::hex_digest("sha256", secret);
}

std::optional<VisitorToken> read_token(const fs::path& file) {
  json::error_code damaged;
  const json::value terms = parse_json(read_file(file).value_or(""), damaged, {});
  const json::value* agent = terms.find_pointer("/agent", damaged);
  const json::value* created_at = terms.find_pointer("/createdAt", damaged);
  if (agent == nullptr || created_at == nullptr || !agent->is_string() || !created_at->is_string())
    return std::nullopt;
  return VisitorToken{file, std::string{agent->get_string()},
                      std::string{created_at->get_string()}};
}

}  // namespace

bool VisitorToken::is_revoked() const {
  return ::access(file.c_str(), F_OK) != 0;
}

std::string make_token(const fs::path& store, const std::string& agent) {
  if (agent.size() > limits::name_bytes || !is_utf8(agent) || agent.find('/') != std::string::npos)
    throw std::runtime_error("an agent's name is at most 256 bytes of UTF-8, with no slash");
  make_store_directory(store);
  make_store_directory(store / "tokens");
  std::string secret = new_visitor_secret();
  const std::string now =
      format_time(std::chrono::floor<Duration>(std::chrono::system_clock::now()));
  read_or_create(file_of(store, secret),
                 json::serialize(json::object{{"agent", agent}, {"createdAt", now}}));
  return secret;
}

std::optional<VisitorToken> find_token(const fs::path& store, std::string_view secret) {
  return read_token(file_of(store, secret));
}

std::vector<VisitorToken> list_tokens(const fs::path& store) {
  std::vector<VisitorToken> tokens;
  std::error_code none;
  for (const fs::directory_entry& file : fs::directory_iterator{store / "tokens", none}) {
    if (auto token = read_token(file)) tokens.push_back(std::move(*token));
  }
  std::ranges::sort(tokens, {}, &VisitorToken::created_at);
  return tokens;
}

bool revoke_token(const fs::path& store, const std::string& id) {
  const std::vector<VisitorToken> tokens = list_tokens(store);
  const auto token = std::ranges::find(tokens, id, &VisitorToken::id);
  if (token == tokens.end()) return false;
  fs::remove(token->file);
  // A power cut must not bring it back.
  sync_directory(store / "tokens");
  return true;
}

}  // namespace dibs
