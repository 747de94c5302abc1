#include "transports/frames.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

namespace dibs::frames {
namespace {

/// Calls `bind` or `connect`. An address holds 107 bytes, too few for a deep checkout, so it goes
/// through a descriptor of the store. That needs no runtime directory and no environment.
template <class Call>
Descriptor open_socket(const std::filesystem::path& store, Call call) {
  const Descriptor directory{::open(store.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)};
  if (!directory) return Descriptor{};
  sockaddr_un address{.sun_family = AF_UNIX};
  std::snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%s", directory.get(),
                socket_name);
  Descriptor socket{
      checked(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "cannot make a socket")};
  const bool is_open =
      call(socket.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0;
  return is_open ? std::move(socket) : Descriptor{};
}

}  // namespace

Descriptor connect(const std::filesystem::path& store) {
  return open_socket(store, ::connect);
}

Descriptor listen(const std::filesystem::path& store) {
  std::filesystem::remove(store / socket_name);
  Descriptor socket = open_socket(store, ::bind);
  checked(socket ? ::listen(socket.get(), SOMAXCONN) : -1, "cannot listen in " + store.string());
  return socket;
}

}  // namespace dibs::frames
