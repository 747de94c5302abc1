#pragma once

#include <filesystem>
#include <string>
#include <string_view>

/// Digests and Ed25519 signatures, from OpenSSL. Keys and signatures are lower-case hex.
namespace dibs::analysis {

/// `algorithm` is `sha1` or `sha256`.
std::string hex_digest(const std::string& algorithm, std::string_view bytes);

/// The store's key, made on first use.
class SigningKey {
 public:
  explicit SigningKey(const std::filesystem::path& store);

  [[nodiscard]] std::string public_key() const;
  [[nodiscard]] std::string sign(std::string_view message) const;

 private:
  std::string secret_;
};

bool is_signed_by(std::string_view public_key, std::string_view message,
                  std::string_view signature);

}  // namespace dibs::analysis
