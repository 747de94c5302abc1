#include "persistence/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstdlib>

#include "persistence/descriptor.hpp"

namespace dibs {

namespace fs = std::filesystem;

void make_store_directory(const fs::path& store) {
  fs::create_directories(store);
  // A directory that is in use for something else keeps its permissions; our files have their own.
  if (fs::is_empty(store)) fs::permissions(store, fs::perms::owner_all);
}

std::optional<std::string> read_file(const fs::path& file) {
  const Descriptor in{::open(file.c_str(), O_RDONLY | O_CLOEXEC)};
  return in ? std::optional{read_to_end(in.get())} : std::nullopt;
}

std::optional<std::string> read_regular_file(const fs::path& file, std::size_t most_bytes) {
  const Descriptor in{::open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK)};
  struct stat status {};
  const bool fits = in && ::fstat(in.get(), &status) == 0 && S_ISREG(status.st_mode) &&
                    std::cmp_less_equal(status.st_size, most_bytes);
  return fits ? std::optional{read_to_end(in.get())} : std::nullopt;
}

void replace_file(const fs::path& file, std::string_view content, Durability durability,
                  unsigned mode) {
  const std::string failure = "cannot write " + file.string();
  const std::string draft = file.string() + ".dibs-" + std::to_string(::gettid());
  struct stat old {};
  const bool exists = ::stat(file.c_str(), &old) == 0;
  const Descriptor out{
      checked(::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC,
                     exists ? 0600 : mode),
              failure)};
  const bool is_placed = write_all(out.get(), content) &&
                         (!exists || ::fchmod(out.get(), old.st_mode) == 0) &&
                         (durability == Durability::none || ::fdatasync(out.get()) == 0) &&
                         ::rename(draft.c_str(), file.c_str()) == 0;
  if (is_placed && durability == Durability::synced)
    sync_directory(fs::absolute(file).parent_path());
  if (is_placed) return;
  const int error = errno;
  ::unlink(draft.c_str());
  throw std::system_error(error, std::generic_category(), failure);
}

std::string read_or_create(const fs::path& file, std::string_view content) {
  if (auto existing = read_file(file)) return std::move(*existing);
  const std::string failure = "cannot write " + file.string();
  std::string draft = file.string() + ".XXXXXX";
  const Descriptor out{checked(::mkostemp(draft.data(), O_CLOEXEC), failure)};
  const bool is_written = write_all(out.get(), content) && ::fdatasync(out.get()) == 0;
  const bool is_placed =
      is_written && (::link(draft.c_str(), file.c_str()) == 0 || errno == EEXIST);
  const int error = errno;
  ::unlink(draft.c_str());
  auto placed = is_placed ? read_file(file) : std::nullopt;
  if (!placed) throw std::system_error(error, std::generic_category(), failure);
  sync_directory(fs::absolute(file).parent_path());
  return std::move(*placed);
}

void sync_directory(const fs::path& directory) {
  checked(::fsync(Descriptor{::open(directory.c_str(), O_RDONLY | O_CLOEXEC)}.get()),
          "cannot sync " + directory.string());
}

ScratchDirectory::ScratchDirectory(const fs::path& parent) {
  std::string name = fs::absolute(parent) / "scratch-XXXXXX";
  checked(::mkdtemp(name.data()) == nullptr ? -1 : 0, "cannot write in " + parent.string());
  path_ = name;
}

ScratchDirectory::~ScratchDirectory() {
  std::error_code in_use;
  fs::remove_all(path_, in_use);
}

}  // namespace dibs
