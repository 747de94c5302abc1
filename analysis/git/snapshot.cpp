#include "analysis/git/snapshot.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/git/git.hpp"
#include "messages/text.hpp"
#include "rules/sorted_set.hpp"

namespace dibs::analysis {
namespace {

const FileState absent;

Listing::const_iterator first_from(const Listing& listing, std::string_view path) {
  return std::ranges::lower_bound(listing, path, std::less<>{}, &PathState::path);
}

}  // namespace

FileState file_state(std::string_view octal_mode, std::string_view blob) {
  std::uint32_t mode = 0;
  std::from_chars(octal_mode.begin(), octal_mode.end(), mode, 8);
  return mode == 0 ? absent : FileState{std::string{blob}, mode};
}

Listing read_listing(std::string_view text) {
  Listing listing;
  while (!text.empty()) {
    const std::string_view mode = take_field(text, ' ');
    take_field(text, ' ');
    FileState state = file_state(mode, take_field(text, '\t'));
    listing.push_back({std::string{take_field(text, '\0')}, std::move(state)});
  }
  if (!std::ranges::is_sorted(listing, {}, &PathState::path))
    std::ranges::sort(listing, {}, &PathState::path);
  return listing;
}

void Snapshot::set(const std::string& path, const FileState& state) {
  if (state == committed(path)) {
    uncommitted_.erase(path);
  } else {
    uncommitted_[path] = state;
  }
}

const FileState& Snapshot::committed(std::string_view path) const {
  const auto found = first_from(*listing_, path);
  return found != listing_->end() && found->path == path ? found->state : absent;
}

const FileState& Snapshot::operator[](std::string_view path) const {
  const auto found = uncommitted_.find(path);
  return found == uncommitted_.end() ? committed(path) : found->second;
}

bool Snapshot::has_under(std::string_view prefix) const {
  for (auto file = first_from(*listing_, prefix);
       file != listing_->end() && file->path.starts_with(prefix); ++file) {
    if ((*this)[file->path]) return true;
  }
  for (auto file = uncommitted_.lower_bound(prefix);
       file != uncommitted_.end() && file->first.starts_with(prefix); ++file) {
    if (file->second) return true;
  }
  return false;
}

std::vector<std::string> Snapshot::differences(const Snapshot& other) const {
  std::vector<std::string> paths;
  for (const auto* side : {this, &other}) {
    for (const auto& [path, state] : side->uncommitted_) paths.push_back(path);
  }
  if (commit_ != other.commit_) {
    Listing differing;
    std::ranges::set_symmetric_difference(*listing_, *other.listing_, std::back_inserter(differing),
                                          [](const PathState& a, const PathState& b) {
                                            return std::tie(a.path, a.state.blob, a.state.mode) <
                                                   std::tie(b.path, b.state.blob, b.state.mode);
                                          });
    for (PathState& file : differing) paths.push_back(std::move(file.path));
  }
  make_set(paths);
  std::erase_if(paths, [&](const std::string& path) { return (*this)[path] == other[path]; });
  return paths;
}

std::string Snapshot::run_id() const {
  std::string all = commit_;
  for (const auto& [path, state] : uncommitted_)
    all += fmt::format("\n{} {} {}", state.mode, state.blob, path);
  return short_digest(all).substr(0, 12);
}

}  // namespace dibs::analysis
