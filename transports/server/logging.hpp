#pragma once

#include <filesystem>
#include <string_view>

/// The store's `server.log`. Safe on any thread.
namespace dibs::server {

/// In the background the file also takes standard output and error, so the starter sees its pipe
/// close. In the foreground, and before this is called, warnings go to standard error.
void start_logging(const std::filesystem::path& store, bool is_in_background);

void log_info(std::string_view message);
void log_warning(std::string_view message);

}  // namespace dibs::server
