#include "transports/version.hpp"

#include <unistd.h>

#include <cstring>

#include "messages/text.hpp"
#include "persistence/files.hpp"
#include "transports/frames.hpp"

namespace dibs {

const std::string_view version = DIBS_VERSION;

void publish_version(const std::filesystem::path& store, std::string_view own) {
  // It starts as the lock does, so that one left by an earlier server is not believed.
  replace_file(store / "version", std::to_string(::getpid()) + '\n' + std::string{own} + '\n',
               Durability::none);
}

std::string serving_version(const std::filesystem::path& store) {
  const std::string server = read_file(store / frames::lock_name).value_or("");
  const std::string published = read_file(store / "version").value_or("");
  return !server.empty() && published.starts_with(server)
             ? printable(trim(published.substr(server.size())))
             : "0.1.0";
}

bool is_older(std::string_view left, std::string_view right) {
  return ::strverscmp(std::string{left}.c_str(), std::string{right}.c_str()) < 0;
}

}  // namespace dibs
