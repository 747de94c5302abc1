#include "transports/server/tenancy.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/stat.h>

#include <thread>

#include "persistence/files.hpp"
#include "transports/frames.hpp"
#include "transports/version.hpp"

namespace dibs::server {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

namespace {

Descriptor try_lock(const fs::path& store) {
  make_store_directory(store);
  const fs::path file = store / frames::lock_name;
  const std::string failure = "cannot lock " + file.string();
  Descriptor lock{checked(::open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600), failure)};
  const int result = ::flock(lock.get(), LOCK_EX | LOCK_NB);
  if (result < 0 && errno == EWOULDBLOCK) return Descriptor{};
  checked(result, failure);
  checked(::ftruncate(lock.get(), 0), failure);
  write_all(lock.get(), std::to_string(::getpid()) + '\n');
  publish_version(store, version);
  return lock;
}

}  // namespace

Descriptor take_over(const fs::path& store, bool replaces_any) {
  bool has_asked = replaces_any;
  const auto give_up = std::chrono::steady_clock::now() + 30s;
  for (; std::chrono::steady_clock::now() < give_up; std::this_thread::sleep_for(1ms)) {
    if (Descriptor lock = try_lock(store)) return lock;
    const Descriptor socket = frames::connect(store);
    if (socket ? !replaces_any && !is_older(serving_version(store), version) : !has_asked)
      return Descriptor{};
    if (socket && is_older(version, serving_version(store)))
      throw std::runtime_error("this is dibs " + std::string{version} + ", and dibs " +
                               serving_version(store) +
                               " serves this repository. Use the newer one.");
    has_asked = true;
    if (std::string answer;
        socket && frames::send(socket, frames::Kind::make_way) && read_some(socket.get(), answer)) {
      throw std::runtime_error(
          "another `dibs serve` is already running here. `dibs stop` ends it.");
    }
  }
  throw std::runtime_error("the server that holds " + store.string() + " does not answer");
}

Descriptor watch_store(const fs::path& store) {
  Descriptor watch{::inotify_init1(IN_CLOEXEC)};
  const bool is_watching =
      watch && ::inotify_add_watch(watch.get(), store.c_str(), IN_DELETE | IN_MOVE_SELF) >= 0;
  return is_watching ? std::move(watch) : Descriptor{};
}

bool still_holds(const Descriptor& lock, const fs::path& store) {
  struct stat held {};
  struct stat named {};
  return ::fstat(lock.get(), &held) == 0 &&
         ::stat((store / frames::lock_name).c_str(), &named) == 0 && held.st_dev == named.st_dev &&
         held.st_ino == named.st_ino;
}

}  // namespace dibs::server
