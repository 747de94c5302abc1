#include "analysis/crypto/crypto.hpp"

#include <openssl/evp.h>
#include <openssl/rand.h>

#include <boost/algorithm/hex.hpp>

#include <array>
#include <memory>

#include "messages/text.hpp"
#include "persistence/files.hpp"

namespace dibs::analysis {
namespace {

using Key = std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)>;
using Context = std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)>;

constexpr std::size_t key_bytes = 32;

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

void require(bool has_worked) {
  if (!has_worked) throw std::runtime_error("OpenSSL could not hash or sign");
}

/// Calls `fill(buffer, &size)`, and returns what it wrote, as hex.
template <class Fill>
std::string hex_from(Fill fill) {
  std::array<unsigned char, 64> buffer{};
  std::size_t size = buffer.size();
  require(fill(buffer.data(), &size) == 1);
  std::string hex;
  boost::algorithm::hex_lower(buffer.begin(), buffer.begin() + size, std::back_inserter(hex));
  return hex;
}

/// Empty if it is not hex.
std::string from_hex(std::string_view hex) {
  const bool is_hex = hex.size() % 2 == 0 &&
                      hex.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
  return is_hex ? boost::algorithm::unhex(std::string{hex}) : "";
}

Key private_key(std::string_view secret) {
  return {EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, nullptr, bytes_of(secret), secret.size()),
          EVP_PKEY_free};
}

}  // namespace

std::string hex_digest(const std::string& algorithm, std::string_view bytes) {
  return hex_from([&](unsigned char* out, std::size_t* size) {
    return EVP_Q_digest(nullptr, algorithm.c_str(), nullptr, bytes.data(), bytes.size(), out, size);
  });
}

SigningKey::SigningKey(const std::filesystem::path& store) {
  const std::string fresh = hex_from([](unsigned char* out, std::size_t* size) {
    *size = key_bytes;
    return RAND_priv_bytes(out, key_bytes);
  });
  secret_ = from_hex(trim(read_or_create(store / "signing.key", fresh + '\n')));
  if (secret_.size() != key_bytes)
    throw std::runtime_error((store / "signing.key").string() + " is damaged");
}

std::string SigningKey::public_key() const {
  return hex_from([&](unsigned char* out, std::size_t* size) {
    return EVP_PKEY_get_raw_public_key(private_key(secret_).get(), out, size);
  });
}

std::string SigningKey::sign(std::string_view message) const {
  const Context context{EVP_MD_CTX_new(), EVP_MD_CTX_free};
  require(EVP_DigestSignInit(context.get(), nullptr, nullptr, nullptr,
                             private_key(secret_).get()) == 1);
  return hex_from([&](unsigned char* out, std::size_t* size) {
    return EVP_DigestSign(context.get(), out, size, bytes_of(message), message.size());
  });
}

bool is_signed_by(std::string_view public_key, std::string_view message,
                  std::string_view signature) {
  const std::string raw_key = from_hex(public_key);
  const std::string raw_signature = from_hex(signature);
  const Key key{
      EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, nullptr, bytes_of(raw_key), raw_key.size()),
      EVP_PKEY_free};
  const Context context{EVP_MD_CTX_new(), EVP_MD_CTX_free};
  return key && EVP_DigestVerifyInit(context.get(), nullptr, nullptr, nullptr, key.get()) == 1 &&
         EVP_DigestVerify(context.get(), bytes_of(raw_signature), raw_signature.size(),
                          bytes_of(message), message.size()) == 1;
}

}  // namespace dibs::analysis
