#pragma once

#include <filesystem>

/// `dibs hook`. Each returns its exit status. An empty `store` stands for the repository's own.
namespace dibs::hooks {

/// The status by which every client knows a denial.
inline constexpr int denied = 2;

/// Answers the agent client's event that is on standard input.
int guard_agent(const std::filesystem::path& store);

/// Answers git's pre-commit hook.
int guard_commit(const std::filesystem::path& directory, const std::filesystem::path& store);

bool is_guard_off();

}  // namespace dibs::hooks
