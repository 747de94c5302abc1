#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

namespace dibs {

/// Passes on a system call's result, or throws `std::system_error` naming `what` if it failed.
template <class Integer>
Integer checked(Integer result, const std::string& what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return result;
}

/// Owns a file descriptor, or none.
class Descriptor {
 public:
  explicit Descriptor(int descriptor = -1) : descriptor_(descriptor) {}
  Descriptor(Descriptor&& other) noexcept : descriptor_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~Descriptor() {
    if (*this) ::close(descriptor_);
  }

  explicit operator bool() const { return descriptor_ >= 0; }
  [[nodiscard]] int get() const { return descriptor_; }
  int release() { return std::exchange(descriptor_, -1); }

 private:
  int descriptor_;
};

/// Writes all of `bytes` to a blocking descriptor, and says whether it could.
inline bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

/// Appends what one read gives, and says whether it gave anything.
inline bool read_some(int descriptor, std::string& bytes) {
  char chunk[65536];
  ssize_t count = 0;
  do {
    count = ::read(descriptor, chunk, sizeof chunk);
  } while (count < 0 && errno == EINTR);
  if (count > 0) bytes.append(chunk, count);
  return count > 0;
}

inline std::string read_to_end(int descriptor) {
  std::string bytes;
  while (read_some(descriptor, bytes)) {
  }
  return bytes;
}

}  // namespace dibs
