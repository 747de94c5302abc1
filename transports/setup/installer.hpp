#pragma once

#include <optional>

#include "analysis/git/repository.hpp"
#include "transports/setup/clients.hpp"

namespace dibs::setup {

/// Puts dibs's shares into a repository's files and takes them out, saying what it does. The store
/// keeps each file as it was, so that one which nobody has touched since comes back byte for byte.
class Installer {
 public:
  Installer(analysis::Location location, bool is_dry_run)
      : location_(std::move(location)), is_dry_run_(is_dry_run) {}

  void add(const Share& share);
  void remove(const Share& share);
  void add_commit_guard();
  void remove_commit_guard();

  [[nodiscard]] bool has_changed() const { return has_changed_; }
  /// Some file was named and left alone.
  [[nodiscard]] bool has_failed() const { return has_failed_; }

 private:
  using Text = std::optional<std::string>;

  /// Calls `edit` with the file's real path and its text, once for each real file.
  void attempt(const std::filesystem::path& file,
               const std::function<void(const std::filesystem::path&, const Text&)>& edit);
  void change(const std::filesystem::path& file, const Text& before, const Text& after);
  void move(const std::filesystem::path& from, const std::filesystem::path& to);
  [[nodiscard]] bool is_inside(const std::filesystem::path& file) const;
  [[nodiscard]] std::filesystem::path keepsake_of(const std::filesystem::path& file) const;
  void keep(const std::filesystem::path& file, const std::string& content) const;
  [[nodiscard]] std::string shown(const std::filesystem::path& file) const;

  analysis::Location location_;
  bool is_dry_run_;
  std::vector<std::filesystem::path> done_;
  bool has_changed_ = false;
  bool has_failed_ = false;
};

}  // namespace dibs::setup
