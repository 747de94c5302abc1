#include "analysis/git/worktree.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <future>

#include "analysis/crypto/crypto.hpp"
#include "analysis/git/git.hpp"
#include "analysis/git/repository.hpp"
#include "messages/limits.hpp"
#include "messages/text.hpp"

namespace dibs::analysis {
namespace {

namespace fs = std::filesystem;

/// A file that changed more recently may change again unseen, on a file system with coarse times.
constexpr std::chrono::seconds settling_time{2};

Instant wall_time() {
  return std::chrono::floor<Duration>(std::chrono::system_clock::now());
}

/// For `--stdin-paths`, which has no `-z`.
std::string quoted_line(std::string_view path) {
  std::string line = "\"";
  for (const unsigned char c : path) {
    line += c < ' ' || c == '"' || c == '\\' ? fmt::format("\\{:03o}", c)
                                             : std::string(1, static_cast<char>(c));
  }
  return line + "\"\n";
}

template <std::size_t Count>
std::array<std::string_view, Count> take_words(std::string_view& text) {
  std::array<std::string_view, Count> words;
  for (std::string_view& word : words) word = take_field(text, ' ');
  return words;
}

}  // namespace

Signature signature_of(const char* path, int directory) {
  struct stat status {};
  if (::fstatat(directory, path, &status, AT_SYMLINK_NOFOLLOW) != 0) return {};
  const auto since_epoch = std::chrono::seconds{status.st_ctim.tv_sec} +
                           std::chrono::nanoseconds{status.st_ctim.tv_nsec};
  return {status.st_ino, status.st_size, status.st_mode,
          decltype(Signature::changed_at){since_epoch}};
}

Snapshot Worktree::snapshot(const std::vector<std::string>& only) {
  const Instant started = wall_time();
  auto reading = std::async(std::launch::async, [this] { read_index(); });
  GitCall status{{"status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames",
                  "--untracked-files=all", "--ignore-submodules=none"}};
  if (!only.empty()) std::ranges::move(pathspecs_for(only), std::back_inserter(status.arguments));
  const std::string printed = run_git(top_, status);
  std::string_view rest = printed;
  const std::string_view head =
      take_field(rest, '\0').substr(std::string_view{"# branch.oid "}.size());
  const std::string commit{head == "(initial)" ? "" : head};
  Snapshot snapshot{commit, listing(commit), started};

  std::vector<Unhashed> unhashed;
  while (!rest.empty()) {
    std::string_view entry = take_field(rest, '\0');
    const std::string_view kind = take_field(entry, ' ');
    if (kind == "1") {
      const auto [states, submodule, head_mode, index_mode, disk_mode, head_blob, index_blob] =
          take_words<7>(entry);
      const FileState on_disk = file_state(disk_mode, {});
      if (states[1] == '.' || !on_disk) {
        snapshot.set(std::string{entry},
                     states[1] == '.' ? file_state(index_mode, index_blob) : on_disk);
      } else {
        unhashed.push_back({std::string{entry}, on_disk.mode});
      }
    } else if (kind == "u" || kind == "?") {
      if (kind == "u") take_words<9>(entry);
      // An untracked repository is listed with a slash.
      unhashed.push_back({std::string{entry.substr(0, entry.find_last_not_of('/') + 1)}});
    }
  }
  reading.get();
  for (const auto& [path, may_be_absent] : hidden_) {
    if (!may_be_absent || signature_of(top_ / path))
      unhashed.push_back({path, snapshot[path].mode});
  }
  // Only a look at everything may forget the files that it does not meet.
  const Hashed known = only.empty() ? std::exchange(hashed_, {}) : hashed_;
  hash(unhashed, known, snapshot);
  return snapshot;
}

void Worktree::read_index() {
  if (object_format_.empty())
    object_format_ = trim(run_git(top_, {{"rev-parse", "--show-object-format"}}));
  const Signature index = signature_of(in_git_directory(top_, "index"));
  if (index == hidden_as_of_) return;
  hidden_.clear();
  const std::string printed = run_git(top_, {{"ls-files", "-v", "-z"}});
  for (std::string_view rest = printed; !rest.empty();) {
    const std::string_view entry = take_field(rest, '\0');
    const bool is_skipped = entry[0] == 'S' || entry[0] == 's';
    if (is_skipped || entry[0] == 'h') hidden_.emplace_back(entry.substr(2), is_skipped);
  }
  hidden_as_of_ = index;
}

void Worktree::hash(const std::vector<Unhashed>& files, const Hashed& known, Snapshot& snapshot) {
  std::vector<std::tuple<const std::string*, std::uint32_t, Signature>> asked;
  std::string paths;
  for (const auto& [path, given_mode] : files) {
    const fs::path file = top_ / path;
    const Signature signature = signature_of(file);
    const bool is_executable =
        given_mode == 0 ? (signature.mode & S_IXUSR) != 0 : given_mode == executable_mode;
    const std::uint32_t mode = is_executable ? executable_mode : regular_mode;
    if (S_ISLNK(signature.mode)) {
      snapshot.set(path, {blob_id(fs::read_symlink(file).native()), symlink_mode});
    } else if (S_ISDIR(signature.mode) && git_directory(file)) {
      // A submodule is one path. Its state is its commit, or a digest if it has edits too.
      const Snapshot inner = Worktree{file, keepsakes_}.snapshot();
      snapshot.set(path, {inner.uncommitted().empty() ? inner.commit() : blob_id(inner.run_id()),
                          submodule_mode});
    } else if (!S_ISREG(signature.mode)) {
      snapshot.set(path, {});
    } else if (const auto* earlier = find_in(known, path);
               earlier != nullptr && earlier->first == signature) {
      snapshot.set(path, {(hashed_[path] = *earlier).second, mode});
    } else if (::access(file.c_str(), R_OK) != 0) {
      snapshot.unreadable.push_back(path);
    } else {
      asked.emplace_back(&path, mode, signature);
      paths += quoted_line(path);
    }
  }
  if (asked.empty()) return;

  // Only git knows the line-end rules and filters that stand between a file and its blob.
  std::string printed;
  try {
    printed = run_git(top_, {{"hash-object", "--stdin-paths"}, paths});
  } catch (const GitError&) {
    // Editors and builds make files that last only a moment.
    const auto has_changed = [&](const auto& file) {
      return signature_of(top_ / *std::get<0>(file)) != std::get<2>(file);
    };
    if (std::ranges::none_of(asked, has_changed)) throw;
    snapshot.unreadable.clear();
    return hash(files, known, snapshot);
  }
  std::string_view rest = printed;
  for (const auto& [path, mode, signature] : asked) {
    const std::string blob{take_field(rest, '\n')};
    snapshot.set(*path, {blob, mode});
    if (signature.changed_at + settling_time < snapshot.taken_at())
      hashed_[*path] = {signature, blob};
  }
}

std::shared_ptr<const Listing> Worktree::listing(const std::string& commit, bool is_kept) {
  constexpr std::size_t most_in_memory = 3;
  if (commit.empty()) return std::make_shared<Listing>();
  const auto cached =
      std::ranges::find(listings_, commit, [](const auto& entry) { return entry.first; });
  const bool must_keep = is_kept && !keepsakes_.has(persistence::Keepsake::listing, commit);
  if (cached != listings_.end() && !must_keep) return cached->second;

  auto text = keepsakes_.get(persistence::Keepsake::listing, commit);
  if (!text) text = run_git(top_, {{"ls-tree", "-r", "-z", "--full-tree", commit}});
  if (must_keep) keepsakes_.put(persistence::Keepsake::listing, commit, *text);
  if (cached != listings_.end()) return cached->second;
  if (listings_.size() == most_in_memory) listings_.erase(listings_.begin());
  return listings_.emplace_back(commit, std::make_shared<Listing>(read_listing(*text))).second;
}

std::vector<std::optional<std::string>> Worktree::read_blobs(
    std::span<const std::string> blobs) const {
  std::vector<std::optional<std::string>> contents;
  std::string asked;
  for (const std::string& blob : blobs) {
    if (!contents.emplace_back(keepsakes_.get(persistence::Keepsake::blob, blob)))
      asked += blob + '\n';
  }
  if (asked.empty()) return contents;

  // Sizes first, so that a huge blob is never read.
  const std::string sizes =
      run_git(top_, {{"cat-file", "--batch-check=%(objectsize) %(objectname)"}, asked});
  StringMap<std::pair<std::size_t, std::size_t>> extents;
  std::size_t offset = 0;
  asked.clear();
  for (std::string_view rest = sizes; !rest.empty();) {
    std::string_view line = take_field(rest, '\n');
    const std::string size{take_field(line, ' ')};
    if (line == "missing" || std::stoull(size) > limits::compared_bytes) continue;
    if (!extents.try_emplace(std::string{line}, offset + 1, std::stoull(size)).second) continue;
    // Each comes as an empty header line, its content and a line end.
    offset += std::stoull(size) + 2;
    asked.append(line).push_back('\n');
  }
  const std::string printed = run_git(top_, {{"cat-file", "--batch="}, asked});
  for (std::size_t i = 0; i < blobs.size(); ++i) {
    if (const auto* extent = find_in(extents, blobs[i]))
      contents[i] = printed.substr(extent->first, extent->second);
  }
  return contents;
}

std::optional<std::string> Worktree::with_edit(const std::string& blob, const std::string& from,
                                               const std::string& to) {
  const auto texts = read_blobs(std::array{blob, from, to});
  const auto &ours = texts[0], &base = texts[1], &theirs = texts[2];
  const auto merged =
      ours && base && theirs ? merge_texts(top_, *ours, *base, *theirs) : std::nullopt;
  if (!merged) return std::nullopt;
  std::string id = blob_id(*merged);
  keepsakes_.put(persistence::Keepsake::blob, id, *merged);
  return id;
}

std::string Worktree::blob_id(std::string_view content) const {
  return hex_digest(object_format_, fmt::format("blob {}{}{}", content.size(), '\0', content));
}

}  // namespace dibs::analysis
