#pragma once

#include <any>

#include "analysis/facts/language.hpp"
#include "analysis/git/snapshot.hpp"
#include "rules/hash_map.hpp"

namespace dibs::analysis {

/// Empty for a path at the top.
std::string parent_of(std::string_view path);

/// Follows `.` and `..`. A path that leaves the repository starts with `..`.
std::string join_path(std::string_view directory, std::string_view relative);

/// A source or configuration file.
struct Source {
  std::string path;
  /// Null for configuration.
  const Language* language = nullptr;
  FactsRef facts;
  /// Its position in the project.
  std::uint32_t index = 0;
};

/// A snapshot's sources and the imports between them, which are resolved as they are asked for.
/// One thread at a time.
class Project {
 public:
  Project(Snapshot snapshot, std::vector<Source> sources);
  Project(const Project&) = delete;
  Project& operator=(const Project&) = delete;

  [[nodiscard]] const Snapshot& snapshot() const { return snapshot_; }
  [[nodiscard]] const std::vector<Source>& sources() const { return sources_; }
  [[nodiscard]] const Source* find(std::string_view path) const;

  /// The files that their language puts under this name; configuration goes by its file name.
  [[nodiscard]] std::span<const Source* const> group(std::string_view name) const;

  /// One for each of the file's imports.
  [[nodiscard]] const std::vector<Resolution>& resolutions(const Source& source) const;

  /// Whether `name` can be imported from `module`, through its wildcard imports too. True where
  /// that cannot be told.
  [[nodiscard]] bool offers(const Source& module, std::string_view name) const;

  /// The files that `source` imports: all of them, or only as it loads.
  [[nodiscard]] std::vector<std::uint32_t> imports_of(const Source& source,
                                                      bool at_load_time) const;

  /// For each file, those that import it.
  [[nodiscard]] const std::vector<std::vector<std::uint32_t>>& importers() const;

  /// Takes over the resolutions that still hold from a project with the same files.
  void inherit(const Project& earlier);

  /// What `make` returns, worked out once for each key.
  template <class T, class Make>
  const T& memo(const std::string& key, Make make) const {
    if (!memos_.contains(key)) {
      std::any made = make();
      memos_[key] = std::move(made);
    }
    return std::any_cast<const T&>(memos_.at(key));
  }

 private:
  Snapshot snapshot_;
  std::vector<Source> sources_;
  boost::unordered_flat_map<std::string_view, const Source*, StringHash> by_path_;
  StringMap<std::vector<const Source*>> groups_;
  mutable std::vector<std::shared_ptr<const std::vector<Resolution>>> resolutions_;
  mutable std::vector<std::vector<std::uint32_t>> importers_;
  mutable std::map<std::string, std::any> memos_;
};

}  // namespace dibs::analysis
