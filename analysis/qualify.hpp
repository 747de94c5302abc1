#pragma once

#include <filesystem>

#include "messages/intents/values.hpp"

namespace dibs::analysis {

/// Whether `qualify_sections` could change anything. It reads no file.
bool has_bare_sections(const Files& files);

/// Replaces each bare name among the entries' sections by the full names that its file gives it, so
/// that `render` becomes `Button.render` and meets `Button`. It parses those files.
void qualify_sections(Files& files, const std::filesystem::path& worktree);

}  // namespace dibs::analysis
