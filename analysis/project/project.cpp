#include "analysis/project/project.hpp"

#include "messages/text.hpp"
#include "rules/paths/pattern.hpp"
#include "rules/sorted_set.hpp"

namespace dibs::analysis {
namespace {

std::vector<std::string_view> wildcard_modules(const Facts& facts) {
  std::vector<std::string_view> modules;
  for (const Import& import : facts.imports) {
    if (import.is_wildcard || import.is_child) modules.emplace_back(import.module);
  }
  return modules;
}

/// Whether the two offer the same to their importers.
bool has_same_interface(const Facts& a, const Facts& b) {
  return wildcard_modules(a) == wildcard_modules(b) &&
         std::tie(a.is_open, a.may_generate_names, a.package, a.provided, a.provided_types,
                  a.text) == std::tie(b.is_open, b.may_generate_names, b.package, b.provided,
                                      b.provided_types, b.text);
}

}  // namespace

std::string parent_of(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  return std::string{slash == std::string_view::npos ? std::string_view{} : path.substr(0, slash)};
}

std::string join_path(std::string_view directory, std::string_view relative) {
  std::string path{directory};
  for (const std::string_view segment : rules::split_segments(relative)) {
    if (segment == ".." && !path.empty() && !path.starts_with("..")) {
      path = parent_of(path);
    } else if (!segment.empty() && segment != ".") {
      path.append(path.empty() ? "" : "/").append(segment);
    }
  }
  return path;
}

Project::Project(Snapshot snapshot, std::vector<Source> sources)
    : snapshot_(std::move(snapshot)), sources_(std::move(sources)), resolutions_(sources_.size()) {
  if (!std::ranges::is_sorted(sources_, {}, &Source::path))
    std::ranges::sort(sources_, {}, &Source::path);
  by_path_.reserve(sources_.size());
  for (std::uint32_t index = 0; Source & source : sources_) {
    source.index = index++;
    by_path_.emplace(source.path, &source);
    std::string group = source.language == nullptr ? std::string{file_name(source.path)} : "";
    if (source.language != nullptr && source.language->group != nullptr)
      group = source.language->group(source);
    if (!group.empty()) groups_[group].push_back(&source);
  }
}

const Source* Project::find(std::string_view path) const {
  const auto* source = find_in(by_path_, path);
  return source == nullptr ? nullptr : *source;
}

std::span<const Source* const> Project::group(std::string_view name) const {
  const auto* members = find_in(groups_, name);
  return members == nullptr ? std::span<const Source* const>{} : *members;
}

const std::vector<Resolution>& Project::resolutions(const Source& source) const {
  auto& known = resolutions_[source.index];
  if (known) return *known;
  auto resolved = std::make_shared<std::vector<Resolution>>();
  resolved->reserve(source.facts->imports.size());
  for (const Import& import : source.facts->imports)
    resolved->push_back(source.language->resolve(*this, source, import));
  return *(known = std::move(resolved));
}

bool Project::offers(const Source& module, std::string_view name) const {
  std::vector reached{&module};
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const Source& source = *reached[next];
    const Facts& facts = *source.facts;
    if (facts.is_open || facts.provides(name) ||
        std::binary_search(facts.provided_types.begin(), facts.provided_types.end(), name))
      return true;
    for (const Import& import : facts.imports) {
      if (!import.is_wildcard) continue;
      // It names nothing, so resolving it cannot come back here.
      const Resolution through = source.language->resolve(*this, source, import);
      if (through.targets.empty()) return true;
      for (const std::uint32_t target : through.targets) {
        if (std::ranges::count(reached, &sources_[target]) == 0)
          reached.push_back(&sources_[target]);
      }
    }
  }
  return false;
}

std::vector<std::uint32_t> Project::imports_of(const Source& source, bool at_load_time) const {
  std::vector<std::uint32_t> targets;
  const auto& resolved = resolutions(source);
  for (std::size_t i = 0; i < resolved.size(); ++i) {
    if (at_load_time && (!source.facts->imports[i].is_at_load_time || resolved[i].is_for_types))
      continue;
    targets.insert(targets.end(), resolved[i].targets.begin(), resolved[i].targets.end());
  }
  make_set(targets);
  std::erase(targets, source.index);
  return targets;
}

const std::vector<std::vector<std::uint32_t>>& Project::importers() const {
  if (!importers_.empty()) return importers_;
  importers_.resize(sources_.size());
  for (const Source& source : sources_) {
    for (const std::uint32_t target : imports_of(source, false))
      importers_[target].push_back(source.index);
  }
  return importers_;
}

void Project::inherit(const Project& earlier) {
  std::vector<std::uint32_t> changed;
  for (const std::string& path : snapshot_.differences(earlier.snapshot_)) {
    const Source* source = find(path);
    const Source* former = earlier.find(path);
    if (!snapshot_[path] || !earlier.snapshot_[path] || (source == nullptr) != (former == nullptr))
      return;
    if (source == nullptr) continue;
    // Java's importers can name a class's members, which its facts do not list.
    const bool has_unlisted_members =
        source->language != nullptr && source->language->name == LanguageName::java;
    if (has_unlisted_members || !has_same_interface(*source->facts, *former->facts)) return;
    changed.push_back(source->index);
  }
  resolutions_ = earlier.resolutions_;
  for (const std::uint32_t index : changed) resolutions_[index].reset();
}

}  // namespace dibs::analysis
