#pragma once

#include <cstdint>
#include <cstring>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "persistence/descriptor.hpp"

/// What the `dibs` command and its server say to each other, over the Unix socket in the store.
namespace dibs::frames {

enum class Kind : std::uint16_t {
  /// A client's first frame. `serial` is its random id, `slot` is 1 for a bridge, which agents'
  /// presence follows, and the body is its worktree; from another machine, after its name and a
  /// colon.
  hello = 1,
  /// One MCP payload. The server answers each with the same `slot`, and an empty body for no reply.
  /// A client reuses a slot once it is answered, and resends the same `serial` after a reconnect.
  payload = 2,
  /// The server stops, and closes the connection when the store is free.
  stop = 3,
  /// The same, unless the server runs in the foreground: then it sends this frame back.
  make_way = 4,
  /// From the server: an MCP notification, ahead of the answer to a payload.
  notification = 5,
  /// The server answers with the address of its board; or with `slot` 1, and why it has none.
  board = 6,
  /// The server cuts the connections whose tokens are gone, and sends this frame back.
  revoked = 7,
};

struct Header {
  std::uint32_t size = 0;
  Kind kind{};
  std::uint16_t slot = 0;
  std::uint64_t serial = 0;
};

struct Frame {
  Header header;
  std::string_view body;
};

inline void append(std::string& bytes, Header header, std::string_view body = {}) {
  header.size = static_cast<std::uint32_t>(body.size());
  bytes.append(reinterpret_cast<const char*>(&header), sizeof header).append(body);
}

/// Sends a frame that has no body, and says whether it could.
inline bool send(const Descriptor& socket, Kind kind) {
  std::string frame;
  append(frame, {.kind = kind});
  return write_all(socket.get(), frame);
}

/// Removes the first frame from the view, if it is whole.
inline std::optional<Frame> take(std::string_view& bytes) {
  Header header;
  if (bytes.size() < sizeof header) return std::nullopt;
  std::memcpy(&header, bytes.data(), sizeof header);
  if (bytes.size() - sizeof header < header.size) return std::nullopt;
  const Frame frame{header, bytes.substr(sizeof header, header.size)};
  bytes.remove_prefix(sizeof header + header.size);
  return frame;
}

inline constexpr const char* socket_name = "socket";
/// The running server holds a `flock` on it, and writes its process id there.
inline constexpr const char* lock_name = "lock";

/// Holds no descriptor if no server is listening.
Descriptor connect(const std::filesystem::path& store);

/// Replaces whatever socket was left there. Only the holder of the lock may call it.
Descriptor listen(const std::filesystem::path& store);

}  // namespace dibs::frames
