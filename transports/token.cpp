#include "transports/token.hpp"

#include <fmt/core.h>

#include "messages/text.hpp"
#include "persistence/descriptor.hpp"
#include "persistence/files.hpp"
#include "transports/process.hpp"

namespace dibs {

std::uint64_t random_number() {
  std::uint64_t number = 0;
  checked(::getentropy(&number, sizeof number), "cannot get random bytes");
  return number;
}

std::string random_secret() {
  return fmt::format("{:016x}{:016x}{:016x}", random_number(), random_number(), random_number());
}

std::string http_token(const std::filesystem::path& store) {
  if (std::string chosen = variable("DIBS_TOKEN"); !chosen.empty()) return chosen;
  make_store_directory(store);
  std::string token{trim(read_or_create(store / "token", random_secret() + '\n'))};
  if (token.empty()) throw std::runtime_error((store / "token").string() + " is empty. Delete it.");
  return token;
}

}  // namespace dibs
