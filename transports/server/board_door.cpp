#include "transports/server/board_door.hpp"

#include <pwd.h>
#include <boost/url/encode.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

#include "analysis/git/repository.hpp"
#include "messages/json.hpp"
#include "persistence/files.hpp"
#include "transports/server/logging.hpp"
#include "transports/version.hpp"

namespace dibs::server {

std::string BoardDoor::open() {
  if (!server_) listen(0);
  replace_file(port_file_, std::to_string(server_->port()) + '\n', Durability::none);
  return server_->origin() +
         "/#token=" + boost::urls::encode(site_().token, boost::urls::unreserved_chars);
}

void BoardDoor::reopen() try {
  if (const auto port = server_ ? std::nullopt : read_file(port_file_)) listen(std::stoi(*port));
} catch (const std::exception& error) {
  log_info(std::string{"the board cannot listen where it did: "} + error.what());
}

void BoardDoor::close() {
  if (server_) server_->stop_accepting();
}

void BoardDoor::listen(unsigned short port) {
  server_ = std::make_unique<HttpServer>(
      io_, HttpOptions{{boost::asio::ip::address_v4::loopback(), port}}, site_());
}

std::string describe_repository(const std::filesystem::path& worktree) {
  const passwd* user = ::getpwuid(::getuid());
  return json::serialize(
      json::object{{"repository", as_utf8(analysis::main_worktree(worktree).filename().native())},
                   {"person", as_utf8(user == nullptr ? "someone" : user->pw_name) + " (board)"},
                   {"version", version}});
}

}  // namespace dibs::server
