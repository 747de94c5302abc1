#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace dibs {

/// Makes the store's directory, for its owner alone, unless it is there. Throws if it cannot.
void make_store_directory(const std::filesystem::path& store);

/// A file's whole content; empty if it cannot be read.
std::optional<std::string> read_file(const std::filesystem::path& file);

/// The same for a regular file of at most `most_bytes`. It follows no link, and waits for no pipe.
std::optional<std::string> read_regular_file(const std::filesystem::path& file,
                                             std::size_t most_bytes);

/// Gives `file` this content unless it exists, and returns what it then holds. The file is private,
/// synced, and never seen half written, even when processes race to make it.
std::string read_or_create(const std::filesystem::path& file, std::string_view content);

enum class Durability : bool { none, synced };

/// Gives `file` this content, so that it is never seen half written. It keeps its permissions; a
/// new one gets `mode`, less the umask. Throws if it cannot.
void replace_file(const std::filesystem::path& file, std::string_view content,
                  Durability durability, unsigned mode = 0600);

/// Makes the names in `directory` survive a power cut. Throws if it cannot.
void sync_directory(const std::filesystem::path& directory);

/// A new directory in `parent`, which is removed with its owner. Throws if it cannot be made.
class ScratchDirectory {
 public:
  explicit ScratchDirectory(const std::filesystem::path& parent);
  ~ScratchDirectory();
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace dibs
