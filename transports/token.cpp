#include "transports/token.hpp"

#include <fmt/core.h>

#include "messages/text.hpp"
#include "persistence/descriptor.hpp"
#include "persistence/files.hpp"

namespace dibs {

std::uint64_t random_number() {
  std::uint64_t number = 0;
  checked(::getentropy(&number, sizeof number), "cannot get random bytes");
  return number;
}

std::string http_token(const std::filesystem::path& store) {
  const char* chosen = std::getenv("DIBS_TOKEN");
  if (chosen != nullptr && !trim(chosen).empty()) return std::string{trim(chosen)};
  make_store_directory(store);
  const std::string fresh =
      fmt::format("{:016x}{:016x}{:016x}\n", random_number(), random_number(), random_number());
  std::string token{trim(read_or_create(store / "token", fresh))};
  if (token.empty()) throw std::runtime_error((store / "token").string() + " is empty. Delete it.");
  return token;
}

}  // namespace dibs
