#include "bench/process.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <thread>

#include "persistence/files.hpp"

namespace dibs::bench {
namespace {

sockaddr_in loopback(int port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

std::filesystem::path proc(pid_t process) {
  return "/proc/" + std::to_string(process);
}

}  // namespace

Process::Process(const std::vector<std::string>& words, const std::filesystem::path& directory)
    : name_(words.front()) {
  std::array<int, 2> in{};
  std::array<int, 2> out{};
  checked(::pipe2(in.data(), O_CLOEXEC) | ::pipe2(out.data(), O_CLOEXEC), "pipe");
  const Descriptor childs_input{in[0]};
  const Descriptor childs_output{out[1]};
  input_ = Descriptor{in[1]};
  output_ = Descriptor{out[0]};
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = const_cast<char*>(words[i].c_str());

  id_ = checked(::fork(), "fork");
  if (id_ > 0) return;
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  ::dup2(in[0], STDIN_FILENO);
  ::dup2(out[1], STDOUT_FILENO);
  if (::chdir(directory.c_str()) == 0) ::execvp(arguments[0], arguments.data());
  std::perror(arguments[0]);
  ::_exit(127);
}

Process::Process(Process&& other) noexcept
    : id_(std::exchange(other.id_, 0)),
      name_(std::move(other.name_)),
      input_(std::move(other.input_)),
      output_(std::move(other.output_)),
      unread_(std::move(other.unread_)) {}

Process::~Process() {
  if (id_ == 0) return;
  ::kill(id_, SIGKILL);
  ::waitpid(id_, nullptr, 0);
}

std::string Process::read_line() {
  while (unread_.find('\n') == std::string::npos) {
    if (!read_some(output(), unread_)) throw std::runtime_error(name_ + " ended early");
  }
  std::string line = unread_.substr(0, unread_.find('\n'));
  unread_.erase(0, line.size() + 1);
  return line;
}

std::string Process::finish() {
  input_ = Descriptor{};
  unread_ += read_to_end(output());
  int status = 0;
  ::waitpid(std::exchange(id_, 0), &status, 0);
  if (status != 0) throw std::runtime_error(name_ + " failed: " + unread_);
  return unread_;
}

double resident_megabytes(pid_t process, std::string_view label) {
  const std::string status = read_file(proc(process) / "status").value_or("");
  return std::stod(status.substr(status.find(label) + label.size())) * 1024 / 1e6;
}

double processor_seconds(pid_t process) {
  double nanoseconds = 0;
  for (const auto& thread : std::filesystem::directory_iterator{proc(process) / "task"}) {
    nanoseconds += std::stod(read_file(thread.path() / "schedstat").value_or(""));
  }
  return nanoseconds / 1e9;
}

int free_port() {
  const Descriptor socket{checked(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "socket")};
  sockaddr_in address = loopback(0);
  socklen_t size = sizeof address;
  checked(::bind(socket.get(), reinterpret_cast<sockaddr*>(&address), size), "bind");
  checked(::getsockname(socket.get(), reinterpret_cast<sockaddr*>(&address), &size), "getsockname");
  return ntohs(address.sin_port);
}

Descriptor connect_to(int port) {
  for (int attempt = 0; attempt < 1000; ++attempt) {
    Descriptor socket{checked(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "socket")};
    const sockaddr_in address = loopback(port);
    if (::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0) {
      const int on = 1;
      ::setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
      return socket;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
  }
  throw std::runtime_error("nothing listens on port " + std::to_string(port));
}

}  // namespace dibs::bench
