#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

#include "persistence/descriptor.hpp"

namespace dibs::bench {

/// A child process with pipes to its standard input and output. It is killed with its owner.
class Process {
 public:
  Process(const std::vector<std::string>& words, const std::filesystem::path& directory);
  Process(Process&& other) noexcept;
  ~Process();

  std::string read_line();
  /// Closes its input, and returns all that it still prints. Throws if it fails.
  std::string finish();

  [[nodiscard]] pid_t id() const { return id_; }
  [[nodiscard]] int input() const { return input_.get(); }
  [[nodiscard]] int output() const { return output_.get(); }

 private:
  pid_t id_ = 0;
  std::string name_;
  Descriptor input_;
  Descriptor output_;
  std::string unread_;
};

/// `VmHWM:` gives the peak.
double resident_megabytes(pid_t process, std::string_view label = "VmRSS:");

/// The time that all its threads have spent on a processor.
double processor_seconds(pid_t process);

/// A port of 127.0.0.1 that was free a moment ago.
int free_port();

/// Keeps trying for some seconds, while the server starts.
Descriptor connect_to(int port);

}  // namespace dibs::bench
