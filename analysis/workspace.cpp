#include "analysis/workspace.hpp"

#include "analysis/facts/extract.hpp"
#include "analysis/git/git.hpp"
#include "analysis/parallel.hpp"
#include "messages/limits.hpp"
#include "messages/text.hpp"
#include "persistence/files.hpp"

namespace dibs::analysis {
namespace {

constexpr std::size_t projects_kept = 3;
constexpr std::size_t runs_kept = 32;
constexpr std::size_t most_committed_files_kept = 32;

Facts facts_in(const Language* language, std::string text) {
  if (text.size() > limits::parsed_bytes) return skipped_because("over 1 MiB");
  return language == nullptr ? Facts{.text = plain_lines(std::move(text))}
                             : extract_facts(*language, std::move(text));
}

}  // namespace

ProjectRef Workspace::analyse(const Progress& progress) {
  const Snapshot snapshot = worktree_.snapshot();
  const std::string id = snapshot.run_id();
  std::erase_if(runs_, [&](const auto& run) { return run.first == id; });
  runs_.emplace_back(id, snapshot);
  if (runs_.size() > runs_kept) runs_.pop_front();
  return project_of(snapshot, snapshot, progress);
}

const Snapshot* Workspace::find_run(std::string_view run_id) const {
  const auto run =
      std::ranges::find_if(runs_, [&](const auto& known) { return known.first == run_id; });
  return run == runs_.end() ? nullptr : &run->second;
}

ProjectRef Workspace::with_put_back(const ProjectRef& now, const Snapshot& before,
                                    std::span<const std::string> paths) {
  Snapshot snapshot = now->snapshot();
  for (const std::string& path : paths) snapshot.set(path, before[path]);
  return project_of(std::move(snapshot), now->snapshot(), {});
}

ProjectRef Workspace::project_of(Snapshot snapshot, const Snapshot& on_disk,
                                 const Progress& progress) {
  const std::string id = snapshot.run_id();
  const auto cached =
      std::ranges::find_if(projects_, [&](const auto& known) { return known.first == id; });
  const ProjectRef earlier = cached != projects_.end() ? cached->second
                             : projects_.empty()       ? nullptr
                                                       : projects_.back().second;

  // What has not changed since an earlier project is taken from there.
  std::vector<Source> sources;
  std::vector<std::size_t> unknown;
  const auto add = [&](const std::string& path, const FileState& state) {
    const Language* language = language_of(path);
    if (!is_regular(state) || (language == nullptr && !is_configuration(path))) return;
    unknown.push_back(sources.size());
    sources.push_back({path, language});
  };
  if (earlier) {
    const std::vector<std::string> changed = snapshot.differences(earlier->snapshot());
    auto next = changed.begin();
    for (const Source& source : earlier->sources()) {
      for (; next != changed.end() && *next < source.path; ++next) add(*next, snapshot[*next]);
      if (next == changed.end() || *next != source.path) sources.push_back(source);
    }
    for (; next != changed.end(); ++next) add(*next, snapshot[*next]);
  } else {
    snapshot.for_each(add);
  }

  // A language's first file compiles its query, and its other files would only wait for that.
  HashSet<const Language*> met;
  for (std::size_t firsts = 0; std::size_t & position : unknown) {
    if (met.insert(sources[position].language).second) std::swap(position, unknown[firsts++]);
  }

  std::atomic<std::size_t> done = 0;
  in_parallel(unknown.size(), [&](std::size_t i) {
    Source& source = sources[unknown[i]];
    source.facts = facts_.find(source.language, snapshot[source.path].blob);
    if (!source.facts && snapshot[source.path] == on_disk[source.path])
      source.facts = facts_from_disk(source, on_disk);
    if (progress) progress(++done, unknown.size());
  });
  std::erase_if(unknown, [&](std::size_t i) { return sources[i].facts != nullptr; });
  std::vector<std::string> blobs(unknown.size());
  std::ranges::transform(unknown, blobs.begin(),
                         [&](std::size_t i) { return snapshot[sources[i].path].blob; });
  auto texts = worktree_.read_blobs(blobs);
  in_parallel(unknown.size(), [&](std::size_t i) {
    Source& source = sources[unknown[i]];
    auto& text = texts[i];
    source.facts =
        text ? facts_.add(source.language, blobs[i], facts_in(source.language, std::move(*text)))
             : std::make_shared<Facts>(skipped_because("its content is gone"));
  });

  const auto project = std::make_shared<Project>(std::move(snapshot), std::move(sources));
  if (earlier) project->inherit(*earlier);
  if (cached != projects_.end()) projects_.erase(cached);
  if (projects_.size() == projects_kept) projects_.pop_front();
  return projects_.emplace_back(id, project).second;
}

FactsRef Workspace::facts_from_disk(const Source& source, const Snapshot& on_disk) {
  const std::filesystem::path file = worktree_.top() / source.path;
  const std::string& blob = on_disk[source.path].blob;
  auto text = read_regular_file(file, limits::parsed_bytes);
  const Signature signature = signature_of(file);
  if (!text) {
    const bool is_large = std::cmp_greater(signature.size, limits::parsed_bytes);
    return std::make_shared<Facts>(skipped_because(is_large    ? "over 1 MiB"
                                                   : signature ? "unreadable"
                                                               : "not checked out"));
  }
  // An edit since the snapshot must not be cached under the blob that it has replaced.
  const bool is_that_blob = signature.changed_at + file_clock_lag < on_disk.taken_at() ||
                            worktree_.blob_id(*text) == blob;
  Facts facts = facts_in(source.language, std::move(*text));
  return is_that_blob ? facts_.add(source.language, blob, std::move(facts))
                      : std::make_shared<Facts>(std::move(facts));
}

std::vector<Finding> Workspace::findings(const Comparison& comparison) {
  const std::vector<RawFinding> raw = new_findings(comparison);
  // A script's import may leave out the extension of the file that an ignore rule names.
  constexpr std::array endings{"", ".js", ".ts", "/index.js"};
  std::vector<std::string> expected;
  for (const RawFinding& finding : raw) {
    if (finding.expected_path.empty()) continue;
    for (const char* ending : endings) expected.push_back(finding.expected_path + ending);
  }
  const HashSet<std::string> ignored = ignored_among(worktree_.top(), expected);
  std::vector<Finding> findings;
  for (const RawFinding& finding : raw) {
    const auto is_ignored = [&](const char* ending) {
      return ignored.contains(finding.expected_path + ending);
    };
    const bool is_on_disk = !finding.removed_path.empty() &&
                            !comparison.after.snapshot()[finding.removed_path] &&
                            signature_of(worktree_.top() / finding.removed_path);
    if (!is_on_disk && std::ranges::none_of(endings, is_ignored))
      findings.emplace_back(finding).file = as_utf8(finding.file);
  }
  return findings;
}

void Workspace::keep_contents(const Snapshot& now, const rules::PathSet& scope) {
  const auto keep = [&](const std::string& path, const FileState& state) {
    if (!is_regular(state) || keepsakes_.has(persistence::Keepsake::blob, state.blob)) return;
    if (const auto text = read_regular_file(worktree_.top() / path, limits::compared_bytes)) {
      keepsakes_.put(persistence::Keepsake::blob, state.blob, *text);
    }
  };
  for (const auto& [path, state] : now.uncommitted()) {
    if (language_of(path) != nullptr || is_configuration(path) || scope.covers(path))
      keep(path, state);
  }
  // Git has these too, unless their commit is amended away and pruned.
  if (scope.spellings().size() > most_committed_files_kept) return;
  for (const std::string& path : scope.spellings()) keep(path, now[path]);
}

std::vector<LineCounts> Workspace::count_lines(const Snapshot& before, const Snapshot& now,
                                               std::span<const std::string> paths) {
  std::vector<std::string> blobs;
  for (const std::string& path : paths) {
    if (is_regular(before[path])) blobs.push_back(before[path].blob);
  }
  auto old_texts = worktree_.read_blobs(blobs);
  std::vector<std::pair<std::string, std::string>> texts;
  for (std::size_t next = 0; const std::string& path : paths) {
    auto old_text = is_regular(before[path]) ? std::move(old_texts[next++]) : "";
    auto new_text = is_regular(now[path])
                        ? read_regular_file(worktree_.top() / path, limits::compared_bytes)
                        : "";
    texts.emplace_back(plain_lines(std::move(old_text).value_or("")),
                       plain_lines(std::move(new_text).value_or("")));
  }
  return count_changed_lines(texts, store_);
}

}  // namespace dibs::analysis
