#include "transports/server/logging.hpp"

#include <spdlog/sinks/rotating_file_sink.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <atomic>

#include "messages/limits.hpp"
#include "messages/text.hpp"

namespace dibs::server {
namespace {

constexpr std::size_t bytes_per_file = limits::kibibyte * limits::kibibyte;
constexpr std::size_t older_files_kept = 2;

std::atomic<spdlog::logger*> file_log = nullptr;
std::atomic<bool> has_terminal = true;

}  // namespace

void start_logging(const std::filesystem::path& store, bool is_in_background) {
  spdlog::file_event_handlers handlers;
  // What a crash prints must follow the log from file to file.
  handlers.after_open = [is_in_background](const spdlog::filename_t& /*name*/, std::FILE* file) {
    if (is_in_background) ::dup2(::dup2(::fileno(file), STDOUT_FILENO), STDERR_FILENO);
  };
  const auto log = spdlog::rotating_logger_mt("dibs", store / "server.log", bytes_per_file,
                                              older_files_kept, false, handlers);
  log->set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %P %l: %v", spdlog::pattern_time_type::utc);
  log->flush_on(spdlog::level::info);
  file_log = log.get();
  has_terminal = !is_in_background;
}

void log_info(std::string_view message) {
  if (spdlog::logger* log = file_log) log->info("{}", printable(message));
}

void log_warning(std::string_view message) {
  if (spdlog::logger* log = file_log) log->warn("{}", printable(message));
  if (has_terminal) fmt::print(stderr, "dibs: {}\n", printable(message));
}

}  // namespace dibs::server
