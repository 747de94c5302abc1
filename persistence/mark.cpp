#include "persistence/mark.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>

#include "persistence/descriptor.hpp"

namespace dibs::persistence {

Mark::Mark(std::filesystem::path file) : file_(std::move(file)) {
  const std::string failure = "cannot open " + file_.string();
  const Descriptor mark{
      checked(::open(file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600), failure)};
  errno = ::posix_fallocate(mark.get(), 0, sizeof(Sequence));
  checked(-errno, failure);
  void* mapped =
      ::mmap(nullptr, sizeof(Sequence), PROT_READ | PROT_WRITE, MAP_SHARED, mark.get(), 0);
  checked(mapped == MAP_FAILED ? -1 : 0, failure);
  value_ = static_cast<Sequence*>(mapped);
}

Mark::~Mark() {
  ::munmap(value_, sizeof(Sequence));
}

void Mark::require_reached_by(Sequence last) const {
  if (*value_ <= last) return;
  throw std::runtime_error(fmt::format(
      "the store at {} is damaged: {} events were synced, and its log ends after {}. Restore a "
      "copy, or delete {} to go on without the rest; ids and fences may then be issued again.",
      file_.parent_path().string(), *value_, last, file_.string()));
}

}  // namespace dibs::persistence
