#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "persistence/descriptor.hpp"

namespace dibs::server {

/// Does TLS on a thread of its own, so that handshakes hold up no claim. It lasts as long as the
/// process.
class TlsFront {
 public:
  /// Throws if the files cannot be used.
  TlsFront(const std::filesystem::path& certificates, const std::filesystem::path& key);
  ~TlsFront();

  /// Takes a TCP connection, and returns a socket that carries its plain bytes; none if it cannot.
  Descriptor terminate(Descriptor connection);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace dibs::server
