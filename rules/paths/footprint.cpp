#include "rules/paths/footprint.hpp"

#include <strings.h>

#include "messages/text.hpp"
#include "rules/hash_map.hpp"
#include "rules/paths/spelling.hpp"

namespace dibs::rules {

namespace {

/// Whether the entries' paths are ASCII and differ in more than case or a trailing `**`.
bool all_differ_plainly(const Files& files) {
  for (auto entry = files.begin(); entry != files.end(); ++entry) {
    if (!is_ascii(entry->file_path) || entry->file_path.ends_with('*')) return false;
    const auto is_alike = [&](const FileEntry& earlier) {
      return ::strcasecmp(earlier.file_path.c_str(), entry->file_path.c_str()) == 0;
    };
    if (std::any_of(files.begin(), entry, is_alike)) return false;
  }
  return true;
}

}  // namespace

Footprint footprint_of(const Files& files) {
  if (files.empty()) return Footprint(1);
  Footprint spots;
  spots.reserve(files.size());
  for (std::uint32_t i = 0; i < files.size(); ++i) {
    Use use{mode_of(files[i].intent_level)};
    if (!files[i].target_sections.empty()) {
      use.sections = std::make_shared<Sections>(files[i].target_sections);
    }
    for (std::string& key : keys_of(files[i].file_path)) spots.push_back({std::move(key), use, i});
  }
  return spots;
}

std::string identity_of(const FileEntry& entry) {
  std::string identity = fold(entry.file_path);
  if (identity.ends_with('/')) identity += "**";
  identity += {'\0', static_cast<char>(entry.intent_level)};
  if (!entry.target_sections.empty()) identity += Sections{entry.target_sections}.identity();
  return identity;
}

std::vector<bool> entries_among(const Files& wanted, const Files& had) {
  HashSet<std::string> identities;
  for (const FileEntry& entry : had) identities.insert(identity_of(entry));
  std::vector<bool> found;
  for (const FileEntry& entry : wanted) found.push_back(identities.contains(identity_of(entry)));
  return found;
}

void drop_repeats(Files& files) {
  constexpr std::size_t few = 8;
  if (files.size() <= few && all_differ_plainly(files)) return;
  HashSet<std::string> seen;
  std::erase_if(files,
                [&](const FileEntry& entry) { return !seen.insert(identity_of(entry)).second; });
}

}  // namespace dibs::rules
