#include "transports/token.hpp"

#include <fmt/core.h>

#include "messages/text.hpp"
#include "persistence/descriptor.hpp"
#include "persistence/files.hpp"
#include "transports/process.hpp"

namespace dibs {
namespace {

constexpr std::string_view visitor_prefix = "dibs_";
constexpr std::size_t secret_digits = 48;

std::string random_secret() {
  return fmt::format("{:016x}{:016x}{:016x}", random_number(), random_number(), random_number());
}

}  // namespace

std::uint64_t random_number() {
  std::uint64_t number = 0;
  checked(::getentropy(&number, sizeof number), "cannot get random bytes");
  return number;
}

std::string new_visitor_secret() {
  return std::string{visitor_prefix} + random_secret();
}

std::string http_token(const std::filesystem::path& store) {
  // A visitor's token is exported under the same name, and must not become the owner's.
  std::string chosen = variable("DIBS_TOKEN");
  const bool is_a_visitors =
      chosen.starts_with(visitor_prefix) && chosen.size() == visitor_prefix.size() + secret_digits;
  if (!chosen.empty() && !is_a_visitors) return chosen;
  make_store_directory(store);
  std::string token{trim(read_or_create(store / "token", random_secret() + '\n'))};
  if (token.empty()) throw std::runtime_error((store / "token").string() + " is empty. Delete it.");
  return token;
}

}  // namespace dibs
