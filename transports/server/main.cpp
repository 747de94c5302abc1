// dibs-server: holds the engine. The `dibs` command starts it, as
//   dibs-server background|foreground WORKTREE STORE [HOST:PORT]

#include <poll.h>
#include <sys/signalfd.h>

#include <csignal>

#include "actors/loop.hpp"
#include "messages/text.hpp"
#include "transports/frames.hpp"
#include "transports/server/http_server.hpp"
#include "transports/server/process.hpp"
#include "transports/server/socket_server.hpp"
#include "transports/server/tenancy.hpp"
#include "transports/token.hpp"

namespace dibs::server {
namespace {

struct Options {
  bool is_in_background = false;
  std::filesystem::path worktree;
  std::filesystem::path store;
  std::optional<boost::asio::ip::tcp::endpoint> http;
};

/// Threads inherit the mask, so the signals that stop the server reach only this descriptor.
Descriptor catch_stop_signals() {
  sigset_t signals;
  ::sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) ::sigaddset(&signals, signal);
  ::sigprocmask(SIG_BLOCK, &signals, nullptr);
  return Descriptor{checked(::signalfd(-1, &signals, SFD_CLOEXEC), "cannot catch signals")};
}

void request_stop() {
  ::kill(::getpid(), SIGTERM);
}

/// Returns when the server is asked to stop. Ends the process if its store is deleted: closing the
/// store would only write files into it again.
void wait_for_stop(const Descriptor& signals, const Descriptor& lock,
                   const std::filesystem::path& store) {
  const Descriptor watch = watch_store(store);
  constexpr int unwatched_milliseconds = 5000;
  for (std::string changes; still_holds(lock, store); changes.clear()) {
    std::array<pollfd, 2> watched{{{signals.get(), POLLIN}, {watch.get(), POLLIN}}};
    ::poll(watched.data(), watched.size(), watch ? -1 : unwatched_milliseconds);
    if (watched[0].revents != 0) return;
    if (watched[1].revents != 0) read_some(watch.get(), changes);
  }
  std::_Exit(0);
}

/// Its parts live until the process ends, so that none is destroyed under the loop's feet.
class Server {
 public:
  [[noreturn]] void run(const Options& options) {
    const Descriptor lock = take_over(options.store, !options.is_in_background);
    if (!lock) std::_Exit(0);
    const Descriptor signals = catch_stop_signals();
    start(options);
    if (options.is_in_background) redirect_output(options.store);
    wait_for_stop(signals, lock, options.store);
    stop();
    std::_Exit(has_failed_ ? 1 : 0);
  }

 private:
  void start(const Options& options) {
    // Nothing but the URL may reach standard output.
    const Descriptor announcements{::dup(STDOUT_FILENO)};
    ::dup2(STDERR_FILENO, STDOUT_FILENO);

    loop_ = std::make_unique<actors::Loop>();
    engine_ = std::make_unique<Engine>(
        EngineOptions{.root = options.worktree,
                      .store = options.store,
                      .system = &loop_->actors(),
                      .on_failure = [this](const std::string& cause) { on_failure(cause); }});
    adapter_ = std::make_unique<Adapter>(loop_->actors(), *engine_);
    loop_->run([&] {
      if (options.http) {
        http_ = std::make_unique<HttpServer>(loop_->io(), *options.http, http_token(options.store),
                                             *adapter_);
      }
      socket_ = std::make_unique<SocketServer>(loop_->io(), frames::listen(options.store),
                                               *adapter_, options.is_in_background, request_stop);
      if (http_) write_all(announcements.get(), http_->url() + '\n');
    });
  }

  void stop() {
    loop_->run([this] {
      adapter_->detach(socket_->is_being_replaced());
      socket_->stop_accepting();
      if (http_) http_->stop_accepting();
    });
    engine_.reset();
    adapter_->flush();
  }

  void on_failure(const std::string& cause) {
    std::fprintf(stderr, "dibs: stopping, because the store failed: %s\n", cause.c_str());
    has_failed_ = true;
    request_stop();
  }

  std::unique_ptr<actors::Loop> loop_;
  std::unique_ptr<Engine> engine_;
  std::unique_ptr<Adapter> adapter_;
  std::unique_ptr<HttpServer> http_;
  std::unique_ptr<SocketServer> socket_;
  std::atomic<bool> has_failed_ = false;
};

}  // namespace
}  // namespace dibs::server

int main(int argc, char** argv) {
  using namespace dibs::server;
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() < 3) {
    std::fputs("dibs-server is started by `dibs`. Run `dibs serve` instead.\n", stderr);
    return 2;
  }
  Options options{words[0] == "background", words[1], words[2]};
  Server server;
  try {
    if (words.size() > 3 && !words[3].empty()) options.http = loopback_endpoint(words[3]);
    prepare_process();
    if (options.is_in_background) leave_starter();
    server.run(options);
  } catch (const std::exception& error) {
    // In the background, the starter shows it.
    std::fprintf(stderr, "%s%s\n",
                 options.is_in_background ? "" : "dibs: ", dibs::printable(error.what()).c_str());
    std::_Exit(1);
  }
}
