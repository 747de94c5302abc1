#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

/// Tokens for other machines. The store has a file for each, named by its SHA-256, so a server sees
/// at once that one is made or revoked.
namespace dibs {

struct VisitorToken {
  std::filesystem::path file;
  /// Empty if it may only read.
  std::string agent;
  std::string created_at;

  [[nodiscard]] bool is_revoked() const;
  [[nodiscard]] std::string id() const { return file.filename().string().substr(0, 12); }
};

/// Returns the secret, which is not kept.
std::string make_token(const std::filesystem::path& store, const std::string& agent);
std::optional<VisitorToken> find_token(const std::filesystem::path& store, std::string_view secret);
/// Oldest first.
std::vector<VisitorToken> list_tokens(const std::filesystem::path& store);
/// Says whether there was one with this id.
bool revoke_token(const std::filesystem::path& store, const std::string& id);

}  // namespace dibs
